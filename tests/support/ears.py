"""A subscriber to a bus that keeps what it is told."""

from tests.support.services import eventually


class Ear:
    def __init__(self):
        self.subscriptions = 0
        self.messages = []

    def subscribed(self):
        self.subscriptions += 1

    def heard(self, message):
        self.messages.append(message)


async def tuned(bus, channel):
    ear = Ear()
    bus.subscribe(channel, ear)
    await eventually(lambda: ear.subscriptions)
    return ear
