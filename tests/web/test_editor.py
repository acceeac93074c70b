"""Writing an adventure in the browser, on a small phone."""

import json
import re
import tomllib

from playwright.async_api import expect

from furtif.games import GAMES
from furtif.games.royaumes.packs import own_pack, read_pack, starter
from tests.support.process import furtif
from tests.web.screen import _READ, plain

SMALL_PHONE = {"width": 360, "height": 640}
MARKUP = '<img src=x onerror="alert(1)"> & <b>gras</b>'
KEY = "furtif draft /"


class Author:
    def __init__(self, visitor):
        self.visitor, self.page, self.tap = visitor, visitor.page, visitor.tap

    @classmethod
    async def arrive(cls, visitors, query="?editor", **settings):
        return cls(await visitors.arrive(query, SMALL_PHONE, has_touch=True, **settings))

    def group(self, name, within=None):
        return (within or self.page).get_by_role("group", name=re.compile(f"^{name}")).first

    def field(self, label):
        return self.page.get_by_label(label, exact=True).first

    async def opens(self, card):
        await self.page.get_by_role("button", name=re.compile(f"^{card}(,|$)")).click()

    async def unfolds(self, name):
        await self.page.locator("summary", has_text=name).first.click()

    async def raises(self, amount, times, within=None):
        for _ in range(times):
            await self.group(amount, within).get_by_role("button").last.click()

    async def adds(self, label, item, is_new=False):
        await self.group(label).get_by_role("button").first.click()
        if is_new:
            await self.page.locator("dialog input").fill(item)
            await self.page.keyboard.press("Enter")
        else:
            await self.tap(item)

    async def has_in_view(self, words):
        """Without scrolling, uncovered, and with no small text around."""
        await expect(self.page.locator("#app")).to_contain_text(words)
        text, _, too_small, *_ = await self.page.evaluate(_READ)
        assert plain(words) in plain(text)
        assert not too_small

    async def saves(self, folder, label):
        async with self.page.expect_download() as saving:
            await self.tap(label)
        download = await saving.value
        await download.save_as(path := folder / download.suggested_filename)
        return path


async def test_a_family_types_a_kingdom_in_mends_it_plays_it_and_saves_it(visitors, tmp_path):
    zoe = await Author.arrive(visitors, "", locale="fr")
    page = zoe.page
    await zoe.visitor.sees("Écrire une aventure")
    assert "/editor/" not in str(await page.evaluate("performance.getEntries().map((each) => each.name)"))
    await zoe.tap("Écrire une aventure")
    await zoe.tap("Partir d’une page blanche")
    await zoe.has_in_view("Touchez une carte")
    await expect(page.locator(".slot")).to_have_count(18)

    await zoe.tap("Histoire")
    await zoe.field("Titre de l’aventure").fill("L’été <i>perdu</i>")
    await zoe.field("Qui l’a écrite").fill("Zoé et Papi")
    await zoe.tap("Terminé")

    await zoe.opens("As")
    await zoe.field("Titre").fill("La tour fermée")
    await zoe.unfolds("Condition de passage")
    await zoe.adds("Il faut avoir$", "Clé d’or", is_new=True)
    await zoe.has_in_view("faites gagner cet objet sur une carte")
    await zoe.tap("retourne en arrière")
    await zoe.visitor.is_presentable("editor-lock")
    await zoe.tap("Terminé")

    await zoe.opens("Carte 2")
    await zoe.raises("Combat", 2)
    await zoe.has_in_view("À remplir")
    await zoe.field("Titre").fill("Le loup")
    await zoe.field("Texte").fill(MARKUP)
    await zoe.field("Texte").press_sequentially(' Il dit "gr')
    await page.reload()
    await expect(zoe.field("Texte")).to_have_value(f'{MARKUP} Il dit "gr')
    await expect(page.locator(".proof .effects")).to_contain_text("2")
    await zoe.has_in_view(MARKUP)
    await expect(page.locator("main img, main b")).to_have_count(0)

    await zoe.tap("Carte suivante")
    await zoe.field("Titre").fill("Le troll")
    await zoe.tap("Échelle")
    await zoe.unfolds("Choix")
    await zoe.tap("Proposer un choix")
    fight, flight = zoe.group("Réponse 1"), zoe.group("Réponse 2")
    await fight.get_by_label("Texte du bouton").fill("Se battre")
    await zoe.raises("Combat", 1, fight)
    await zoe.raises("XP", 1, fight)
    await flight.get_by_label("Texte du bouton").fill("Fuir")
    await flight.get_by_role("button", name="va à la carte 0").click()
    await expect(page.locator(".proof .options")).to_contain_text("Fuir")
    await zoe.tap("Terminé")

    await zoe.tap("Jouer")
    await zoe.has_in_view("Il faut « Clé d’or », introuvable")
    await zoe.tap("Fermer")
    await zoe.opens("Carte 2")
    await zoe.adds("Objet gagné", "Clé d’or")
    await zoe.tap("Terminé")
    await zoe.has_in_view("Tout va bien")
    await zoe.visitor.is_presentable("editor-grid")

    await zoe.tap("Jouer")
    await page.locator("#host").fill("Zoé")
    await page.keyboard.press("Enter")
    await zoe.has_in_view("Zoé et Papi")
    papi = await Author.arrive(visitors, f"?room={zoe.visitor.code}", locale="fr")
    await papi.has_in_view("L’été <i>perdu</i>")
    await papi.has_in_view("Zoé et Papi")
    await papi.page.locator("#name").fill("Papi")
    await papi.page.keyboard.press("Enter")
    await zoe.visitor.until("room.info.seats.length === 2")
    await page.locator(".next-step .primary").click()
    await plays_some_turns(zoe.visitor, papi.visitor, (await draft_of(page)))

    await page.go_back()
    await page.locator("dialog button").last.click()
    await zoe.tap("Fichier")
    saved = await zoe.saves(tmp_path, "Enregistrer dans un fichier")
    checked = furtif("pack", "check", saved, "--lang", "fr")
    assert (checked.returncode, "tout va bien" in checked.stdout) == (0, True)
    cards = tomllib.loads(saved.read_text("utf-8"))["coeur"]["cards"]
    assert cards["2"] == {
        "title": "Le loup",
        "text": f'{MARKUP} Il dit "gr',
        "combat": 2,
        "items": ["cle_d_or"],
    }
    assert cards["3"]["choices"][1] == {"label": "Fuir", "to_start": True}
    assert cards["ace"] == {"title": "La tour fermée", "needs": ["cle_d_or"], "otherwise": {"back": True}}


async def draft_of(page):
    return json.loads(await page.evaluate("(key) => localStorage[key]", KEY))["pack"]


async def plays_some_turns(host, guest, draft):
    """As the house bot would."""
    game = GAMES["royaumes"]
    material = game.editor.bring(json.dumps(draft)).material
    seq = 0
    for _ in range(6):
        waiting, seq = await host.until(
            f"room.state.seq > {seq} && room.state.view && [room.state.waiting, room.state.seq]"
        )
        visitor = (host, guest)[waiting[0]]
        state = await visitor.until(f"room.state.seq === {seq} && room.state")
        assert state["view"]["story"]["title"]["fr"] == draft["title"]
        action = game.choose_quickly("normal", state["view"], state["prompt"], None, material)
        await visitor.answer_royaumes(state["prompt"], action)


async def test_a_draft_is_never_lost_to_a_file_another_tab_or_the_storage(site, visitors, tmp_path):
    await site.restart(brought_packs=False)
    ana = await Author.arrive(visitors)
    await ana.tap("Start from our adventure")
    await ana.has_in_view("This server plays only its own adventures")
    await expect(ana.page.get_by_role("button", name="Play it")).to_be_disabled()

    other = Author(await visitors.new_tab(ana.page.context, "?editor=story"))
    await other.page.get_by_label(re.compile("title · English")).fill("Ours now")
    await ana.has_in_view("Ours now")
    await other.page.close()

    await ana.tap("File")
    ours = own_pack().model_dump()
    saved = read_pack((await ana.saves(tmp_path, "Save as a file")).read_bytes())[0]
    assert saved.model_dump() == ours | {"format": 2, "title": ours["title"] | {"en": "Ours now"}}

    async def opens(text):
        file = {"name": "a.toml", "mimeType": "text/plain", "buffer": text.encode("cp1252")}
        await ana.page.locator("#pack-file").set_input_files(file)

    await opens(starter("fr").replace("ladder = true", "ladder = oui"))
    await ana.has_in_view("Write true in place of oui")
    await ana.tap("Close")
    await ana.tap("File")
    await opens(starter("fr"))
    await ana.has_in_view("“Ours now” will be lost")
    assert (await draft_of(ana.page))["title"]["en"] == "Ours now"
    await ana.tap("Replace")
    await ana.tap("Items")
    await ana.tap("Clé")
    await ana.tap("Delete")
    await ana.page.locator("dialog .danger").click()
    await ana.has_in_view("Bonuses")
    assert "cle" not in json.dumps(await draft_of(ana.page))

    await ana.page.goto(f"{visitors.address}/?editor=story")
    await ana.page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException(); }; }")
    await ana.field("The adventure’s title").fill("Too much")
    await ana.has_in_view("its storage is full")
    await expect(ana.field("The adventure’s title")).to_have_value("Too much")

    bob = await Author.arrive(visitors, "")
    await bob.page.evaluate("""(key) => { localStorage[key] = '{"format":99}'; }""", KEY)
    await bob.tap("Go on writing my adventure")
    await bob.tap("Start from a blank page")
    await bob.has_in_view("a draft from a newer Furtif")
    assert await bob.page.evaluate("(key) => localStorage[key]", KEY) == '{"format":99}'
