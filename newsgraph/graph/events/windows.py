"""Part the days on which something was reported into events."""

from collections.abc import Iterator

# In windows. A day that comes or goes alters no event further away than the first, and the second shows those right.
REACH, CONTEXT = 4, 8


def parted(days: list[int], window: int) -> Iterator[list[int]]:
    """Sorted days that span more than the window are parted at their longest silence, until each part fits.

    So a steady stream of reports never chains one quarter to the next, and no turn of the calendar cuts a short event.
    """
    waiting = [days] if days else []
    while waiting:
        part = waiting.pop()
        if part[-1] - part[0] <= window:
            yield part
        else:
            # Of equal silences, that with the roundest binary number wins, which no day elsewhere can change.
            *_, cut = max((part[at] - part[at - 1], part[at] ^ part[at - 1], at) for at in range(1, len(part)))
            waiting += part[cut:], part[:cut]
