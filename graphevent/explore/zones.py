"""The time zone in which results are shown."""

from graphevent.errors import InputError


def zone_name(given: str) -> str:
    from zoneinfo import available_timezones

    if given == "UTC":
        return given
    # Web browsers know every zone of the database but these two.
    names = {name.lower(): name for name in available_timezones() - {"Factory", "localtime"}}
    if not (name := names.get(given.strip().lower().replace(" ", "_"))):
        raise InputError(
            f"--timezone {given!r} is not the name of a zone. Give one such as Europe/Paris or UTC."
        )
    return name
