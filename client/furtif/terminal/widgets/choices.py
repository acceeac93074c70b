from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widgets import OptionList


class Choices(OptionList):
    """A list to choose from. The highlighted line has a sign too, for screens with no colour."""

    def render_line(self, y: int) -> Strip:
        line = super().render_line(y)
        if y + self.scroll_offset.y != self.highlighted:
            return line
        style = next(iter(line)).style or Style()
        return Strip.join([Strip([Segment("▸", style)]), line.crop(1)])
