"""Players' remarks on the rules. They are no steps, so no undo can lose one."""

from collections.abc import Callable

from oddsmith.errors import UnreadableError, within
from oddsmith.table.records import LONGEST_REMARK, MOST_REMARKS, Remark
from oddsmith.table.seats import Seat
from oddsmith.words import tidy

_LONGEST_NAME = 60


def change(text: str, by: str = "", remove: int | None = None) -> Callable[[Seat], None]:
    """The edit that adds a remark, or removes one by its number. A player's bears their title."""
    text, by = tidy(text), tidy(by)
    if bool(text) == (remove is not None):
        raise UnreadableError("Give the words of a remark, or else the number of one to remove.")
    within(len(text), 0, LONGEST_REMARK, "The length of a remark")
    within(len(by), 0, _LONGEST_NAME, "The length of a name")

    def edit(seat: Seat) -> None:
        remarks = seat.desk.remarks
        if remove is None:
            within(len(remarks) + 1, 1, MOST_REMARKS, "The number of remarks")
            title = seat.title[0].upper() + seat.title[1:]
            remarks.append(Remark(by=by if by and seat.is_game_master else title, text=text))
            return
        seat.check_is_game_master("remove a remark")
        if not remarks:
            raise UnreadableError("There is no remark to remove.")
        del remarks[within(remove, 1, len(remarks), "The number of the remark") - 1]

    return edit
