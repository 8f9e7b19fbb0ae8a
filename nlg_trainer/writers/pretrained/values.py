"""The prompt that has a writer make up sample values for a slot."""

import re

MAX_CHARACTERS = 40
_SHOWN = (
    ("Your order {order_id} will arrive on {eta}.", "order_id", "A-4410"),
    ("Your order {order_id} will arrive on {eta}.", "eta", "Friday"),
    ("Hello {first_name}, you owe {sign}{sum}.", "first_name", "Maria"),
    ("Hello {first_name}, you owe {sign}{sum}.", "sign", "$"),
    ("Hello {first_name}, you owe {sign}{sum}.", "sum", "45.50"),
    ("We have sent a code to {contact}.", "contact", "sam@example.com"),
    ("Your {device_type} has {num_faults} faults.", "device_type", "laptop"),
    ("Your {device_type} has {num_faults} faults.", "num_faults", "3"),
    ("{venue} opens at {start_time_formatted}.", "venue", "Lakeside Gym"),
    ("{venue} opens at {start_time_formatted}.", "start_time_formatted", "9:30 am"),
    ("Your claim is {claim_state}.", "claim_state", "under review"),
)


def question(wording: str, slot: str) -> str:
    return f"Line: {' '.join(wording.split())}\nExample of {{{slot}}}:"


def prompt() -> str:
    header = "A chatbot's lines, each with a realistic value for one of its placeholders.\n\n"
    return header + "".join(f"{question(line, slot)} {value}\n\n" for line, slot, value in _SHOWN)


def trimmed(value: str, slot: str, wording: str) -> str:
    """Less a unit that the wording has after it: “10”, not “10 kg”, for `{weight} kg`."""
    unit = re.search(rf"\{{{re.escape(slot)}\}}( ?[\w%]+)", wording)
    return value.strip(' "').removesuffix(unit[1] if unit else "")


def is_usable(value: str) -> bool:
    """A count of 1 has a grammar of its own, so a phrasing with it would suit no other."""
    is_text = value.lower() not in ("", "1", "yes", "no", "true", "false", "none", "?")
    return is_text and len(value) <= MAX_CHARACTERS and not re.search(r"[{}<>;]", value)
