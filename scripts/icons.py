"""Draws the home screen's icons and the link preview's picture from our SVG art, with Chromium.

Phones and chat apps take no SVG for these, so the PNG files are kept in the repository.
"""

import shutil
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import sync_playwright

STATIC = Path(__file__).resolve().parents[1] / "client/furtif/web/static"
GREEN, GOLD = "#16443f", "#f0c05a"


def picture(name: str, style: str) -> str:
    source = f"data:image/svg+xml;base64,{b64encode((STATIC / name).read_bytes()).decode()}"
    return f'<img src="{source}" style="display: block; object-fit: cover; {style}">'


ICON = picture("icon.svg", "width: 100%")
# A launcher may crop it to a circle of four fifths of its width.
MASKABLE = f'<div style="padding: 12%; background: {GREEN}">{ICON}</div>'
# Some chat apps keep only the square in the middle.
PREVIEW = f"""
<div style="display: grid; grid-template: 420px 210px / 1fr 1fr; gap: 0 8px; background: {GREEN}">
  {picture("screens/art/rest.svg", "width: 596px; height: 420px")}
  {picture("screens/art/royaumes.svg", "width: 596px; height: 420px; object-position: 20%")}
  <div style="grid-column: span 2; display: flex; align-items: center; justify-content: center; gap: 24px;
              color: {GOLD}; font: bold 120px Palatino, Georgia, serif">
    {picture("icon.svg", "width: 170px")} Furtif
  </div>
</div>"""
PICTURES = {
    "icon-192": (192, 192, ICON),
    "icon-512": (512, 512, ICON),
    "icon-maskable": (512, 512, MASKABLE),
    "preview": (1200, 630, PREVIEW),
}


def main() -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, (width, height, drawing) in PICTURES.items():
            page.set_viewport_size({"width": width, "height": height})
            page.set_content(f'<body style="margin: 0">{drawing}')
            page.screenshot(path=STATIC / "art" / f"{name}.png", omit_background=True)


if __name__ == "__main__":
    main()
