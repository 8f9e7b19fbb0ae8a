"""The E2E corpus's spelling of acts: `name[Alimentum], familyFriendly[no]`."""

import re

from nlg_trainer.acts.act import Act, Slot


def act_text(meaning: str) -> str:
    """The act in our spelling; anything else is returned as it is."""
    pairs = re.findall(r"(\w[\w ]*)\[([^\]]+)\]", meaning)
    slots = (Slot.of(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name), value) for name, value in pairs)
    return str(Act("inform", tuple(slots))) if pairs else meaning
