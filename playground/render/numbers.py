"""Counts, durations, sizes, prices and times as plain text."""

import math
import time


def count(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:,.0f} min"


def size(length: int) -> str:
    if length < 1000:
        return f"{length} B"
    if length < 1e6:
        return f"{length / 1e3:.1f} KB"
    return f"{length / 1e6:.1f} MB"


def money(dollars: float) -> str:
    """Format a price to the cent, or to two significant digits if that is finer."""
    decimals = 2
    if dollars > 0:
        decimals = max(1 - math.floor(math.log10(dollars)), 2)
    return f"${dollars:,.{decimals}f}"


def clock_time(timestamp: float) -> str:
    """Format a moment in local time, with its date unless that is today."""
    moment = time.localtime(timestamp)
    is_today = moment[:3] == time.localtime()[:3]
    return time.strftime("%H:%M:%S" if is_today else "%d %b %H:%M", moment)


def date_and_time(timestamp: float) -> str:
    """Format a moment in local time, with its year unless that is this one."""
    moment = time.localtime(timestamp)
    is_this_year = moment.tm_year == time.localtime().tm_year
    return time.strftime("%d %b %H:%M" if is_this_year else "%d %b %Y %H:%M", moment).lstrip("0")
