"""Answers "oracle, is the door locked?" with a fair die. Run: python oracle.py INVITE_LINK"""

import asyncio
import sys

import rollbook
from rollbook.commands import RollDice, Say

ANSWERS = ["No, and worse.", "No.", "No, but…", "Yes, but…", "Yes.", "Yes, and more."]


async def main(invite_url: str) -> None:
    async with await rollbook.join(invite_url, "Oracle") as seat, seat.live() as table:
        await table.send(Say("Begin a question with “oracle”, and I will answer."))
        async for update in table:
            for line in update.passage.lines:
                if line.speech and line.speech.text.lower().startswith("oracle"):
                    await table.send(RollDice("d6"))
                elif line.roll and update.passage.seat == table.view["you"]["seat"]:
                    await table.send(Say(ANSWERS[line.roll.dice[0].face - 1]))


asyncio.run(main(sys.argv[1]))
