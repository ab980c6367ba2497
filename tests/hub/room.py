"""A real hub with its Mosquitto, and real tables that join it, all on loopback."""

import csv
import io
import json
import queue
import threading
from contextlib import ExitStack, closing

import httpx
from paho.mqtt import client as mqtt

from companion.control.commands import EnterPlay, StartMatch
from companion.hub.joining import Joining, routes
from companion.hub.pinning import pinned_context
from companion.hub.server import HubServer
from companion.record.journal import Journal
from companion.record.settings import Settings
from companion.sources.source import Source
from companion.table.table import Table
from companion.web.server import PageServer
from tests.standins.ports import free_port
from tests.standins.waiting import eventually

MATCH = Settings(("Ann", "Bo"), 5, silent=True, tags=(("Event", "Club night"), ("Round", "1")))
OPENING = (EnterPlay("8/5 6/5", (3, 1), 0), EnterPlay("8/4 6/4", (4, 2), 1))
ILLEGAL = EnterPlay("13/7 13/9", (6, 5), 0, stand=True)


class HubTable(ExitStack):
    """Everything is tapped in, unless it is given a source."""

    def __init__(self, folder, code=None, source=None):
        super().__init__()
        self.folder = folder
        self.journal = self.enter_context(Journal(folder))
        self.table = self.enter_context(Table(source or Source(), self.journal))
        stepper = threading.Thread(target=self.table.run)
        stepper.start()
        self.callback(stepper.join)
        self.callback(self.table.stop)
        self.joining = self.enter_context(Joining(self.table, code))

    def do(self, *commands, by="player"):
        for command in commands:
            self.table.submit(command, by).result(30)

    def set_up_for(self, *players):
        """Waits until the table is ready for these two's pairing."""

        def ready():
            now = self.table.snapshot
            return now.settings.players == players and now.settings.pairing and not now.count and now

        return eventually(ready)

    def begin(self, settings=MATCH):
        self.do(StartMatch(settings), *OPENING)

    def page(self):
        return self.enter_context(
            PageServer(self.table, port=0, more=routes(self.joining), watcher_delay=self.joining.delay)
        ).url

    @property
    def key(self):
        return self.journal.extents(1)[-1].key


class Room(ExitStack):
    def __init__(self, folder, **options):
        super().__init__()
        self.folder = folder
        self.server = self.enter_context(HubServer(folder / "hub", **{"port": 0, "broker_port": free_port()} | options))
        self.url, self.hub = self.server.url, self.server.hub
        self.http = self.enter_context(httpx.Client(base_url=f"{self.url}api/", timeout=60, trust_env=False))

    def code(self, number):
        return str(self.server.site.code(number))

    def seat(self, number, source=None):
        table = self.enter_context(HubTable(self.folder / f"table{number}", self.code(number), source))
        self.until(number, lambda state: state["online"])
        return table

    def shown(self, number, feed=None):
        entries = (feed or self.hub.wall).between(float("-inf"), float("inf"))
        return next((json.loads(entry.state()) for entry in entries if entry.table == number), None)

    def until(self, number, condition):
        """The table's state on the wall, once it is like that."""
        return eventually(lambda: (state := self.shown(number)) and condition(state) and state, 60)

    def in_step(self, number, table):
        return self.until(number, lambda state: state["version"] == f"{table.key}:{table.table.snapshot.count}")

    def rule(self, number, version, /, **command):
        return self.http.post(f"tables/{number}/rulings", json={"version": version, "command": command})

    def pair(self, text, **query):
        return self.http.put("pairings", content=text, params=query).json()

    def plan(self, **parts):
        return self.http.patch("tournament", json=parts).raise_for_status().json()

    def waiting(self):
        return self.http.get("pairings").json()["pairings"]

    def results(self, **query):
        return list(csv.DictReader(io.StringIO(self.http.get("results.csv", params=query).content.decode("utf-8-sig"))))

    def listed(self):
        return self.http.get("results").json()["results"]

    def subscriber(self, user=None, password=None, tls=None):
        """Like a display it connects without TLS, unless it has an account."""
        tls = bool(user) if tls is None else tls
        port = self.server.account.address.port if tls else self.server.mosquitto.public_port
        return self.enter_context(closing(Subscriber(port, user, password, tls)))


class Subscriber:
    """Some other program on the broker, which asks for every topic."""

    def __init__(self, port, user, password, tls):
        self.heard, answers = [], queue.SimpleQueue()
        self._answers = answers
        client = self._client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, protocol=mqtt.MQTTv5)
        client.username_pw_set(user, password)
        if tls:
            client.tls_set_context(pinned_context(lambda _: True))
        client.on_connect = lambda _client, _data, _flags, reason, _: answers.put(str(reason))
        client.on_subscribe = lambda _client, _data, _id, reasons, _: answers.put(str(reasons[0]))
        client.on_publish = lambda _client, _data, _id, reason, _: answers.put(str(reason))
        client.on_message = lambda _client, _data, message: self.heard.append((message.topic, message.payload))
        client.connect("127.0.0.1", port)
        client.loop_start()
        self.welcome = answers.get(timeout=30)
        if self.welcome == "Success":
            client.subscribe("#")
            answers.get(timeout=30)

    def publish(self, topic, payload):
        """Gives the broker's verdict."""
        self._client.publish(topic, payload, qos=1)
        return self._answers.get(timeout=30)

    def close(self):
        self._client.disconnect()
        self._client.loop_stop()
