"""A room's options: their summary, and the host's dialog."""

from collections.abc import Mapping, Sequence
from functools import partial

from rich.text import Text
from textual.widgets import OptionList

from furtif.client import Offer, Room, RoomInfo
from furtif.protocol.games import GAME_MODELS
from furtif.terminal.widgets.choices import Choices
from furtif.terminal.widgets.commands import Attempt
from furtif.terminal.widgets.dialogs import Dialog
from furtif.terminal.words import GOLD, MUTED, Words, fit


def _choices(game: str, offer: Offer | None) -> Mapping[str, Sequence[object]]:
    """Servers of the first release send none, so this version's own are used."""
    if offer and offer.choices:
        return offer.choices
    return GAME_MODELS[game].options.choices if game in GAME_MODELS else {}


def _packs(words: Words, info: RoomInfo, offer: Offer | None) -> dict[object, tuple[Text, Text]]:
    """By id, the title and the credit of the server's packs, and of the one that was brought to this room."""
    packs = [*(offer.packs if offer else ()), *([info.pack] if info.pack else ())]
    return {pack.id: (words.pick(pack.title), words.pick(pack.credit, MUTED)) for pack in packs}


def _shown(words: Words, name: str, value: object, packs: Mapping[object, tuple[Text, Text]]) -> Text:
    if isinstance(value, bool):
        return words.say("value.yes" if value else "value.no")
    if isinstance(value, int | float):
        if value and name == "timer":
            return words.say("seconds", count=f"{value:g}")
        return words.named(f"value.{name}.{value:g}", f"{value:g}") if value else words.say("value.none")
    if name == "pack":
        return packs[value][0] if value in packs else Text("?")
    return words.named(f"{'game' if name == 'game' else 'value'}.{value}", str(value))


def summary(words: Words, info: RoomInfo, offer: Offer | None) -> Text:
    packs = _packs(words, info, offer)

    def told(name: str) -> Text:
        label = f"{words(f'option.{name}')} ", MUTED
        return Text.assemble(label, _shown(words, name, info.options[name], packs))

    cells = [fit(told(name), 24) for name in _choices(info.game, offer) if name in info.options]
    lines = [Text().join(cells[first : first + 3]) for first in range(0, len(cells), 3)]
    if pack := packs.get(info.options.get("pack")):
        lines += [told("pack"), pack[1]]
    return Text("\n").join(lines)


class OptionsDialog(Dialog):
    """The host's list of options, where Enter gives an option its next value."""

    HINT = ("enter", "do.change")

    def __init__(self, words: Words, room: Room, games: Mapping[str, Offer], attempt: Attempt) -> None:
        self._list = Choices()
        super().__init__(words, words.say("do.options"), self._list)
        self._room, self._games, self._attempt = room, games, attempt

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        words, highlighted, rows = self.words, self._list.highlighted or 0, []
        packs = _packs(words, self._room.info, self._games.get(self._room.info.game))
        for name, value, _ in self._rows():
            shown = _shown(words, name, value, packs).plain
            cell = fit(Text.assemble((shown, f"bold {GOLD}")), 22 if name == "pack" else 13)
            help_ = f" {words(f'option.{name}.help')}", MUTED
            rows.append(Text.assemble(fit(words.say(f"option.{name}"), 15), cell, help_))
        self._list.set_options(rows)
        self._list.highlighted = min(highlighted, len(rows) - 1)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        name, value, values = self._rows()[event.option_index]
        following = values[(values.index(value) + 1) % len(values) if value in values else 0]
        self._attempt(partial(self._change, name, following))

    async def _change(self, name: str, value: object) -> None:
        room = self._room
        await (room.configure(str(value)) if name == "game" else room.configure(None, **{name: value}))
        if self.is_active:
            self.redraw()

    def _rows(self) -> list[tuple[str, object, Sequence[object]]]:
        """Each option's name, its value, and the values that it goes through."""
        info = self._room.info
        offer = self._games.get(info.game)
        packs = list(_packs(self.words, info, offer))
        offered = {**_choices(info.game, offer), "pack": packs, "game": list(self._games)}
        current = {"game": info.game, **info.options}
        return [
            (name, current[name], values) for name, values in offered.items() if name in current and values
        ]
