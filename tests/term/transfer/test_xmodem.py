"""The XMODEM protocol: against scripted peers in simulated time, and against lrzsz."""

import binascii
import contextlib
import os
import random
import select
import socket
import subprocess
import time
from collections import deque

import pytest

from robots.term.transfer import protocol
from robots.term.transfer.progress import TransferAbortedError
from robots.term.transfer.protocol import ACK, CAN, EOT, NAK, Receiver, Sender, TransferChannel
from tests.support.screens import end_process, need

A, B = b"a" * 128, b"b" * 128


def block(number, data, crc=True):
    check = binascii.crc_hqx(data, 0).to_bytes(2) if crc else bytes([sum(data) % 256])
    return bytes([1 if len(data) == 128 else 2, number, 255 - number]) + data + check


def noise(seed, rate):
    """A function that drops, changes and adds bytes. Half of the new bytes are protocol codes."""
    chance = random.Random(seed)

    def spoil(data):
        data = bytearray(data)
        while data and chance.random() < rate:
            place = chance.randrange(len(data)) if chance.random() < 0.7 else 0
            new = chance.choice([chance.randbytes(1), bytes([chance.choice(b"\1\2\4\6\x15\x18C")])])
            old = data[place : place + 1]
            data[place : place + 1] = chance.choice([b"", new, new + old, old + new])
        return bytes(data)

    return spoil


class SimulatedChannel(TransferChannel):
    """A 9600-baud line in simulated time. `answer` gives the peer's reply to each write."""

    byte_seconds = 1 / 960

    def __init__(self, answer):
        self.now, self.coming, self.written, self.shown = 0.0, deque(), [], b""
        self.answer = answer

    def arrive(self, data, at):
        at = max(at, self.coming[-1][0]) if self.coming else at
        self.coming += [(at + n * self.byte_seconds, bytes([b])) for n, b in enumerate(data, 1)]

    def clock(self):
        return self.now

    def read(self, seconds):
        if self.coming and self.coming[0][0] <= self.now + seconds:
            at, code = self.coming.popleft()
            self.now = max(at, self.now)
            return code
        self.now += seconds + 1e-9
        return b""

    def write(self, data):
        self.written.append(data)
        self.arrive(self.answer(data), self.now + len(data) * self.byte_seconds)

    def show(self, data):
        self.shown += data

    def report(self, text):
        pass

    def peer_edits_lines(self):
        return False


def scripted(*replies):
    replies = iter(replies)
    return SimulatedChannel(lambda _: next(replies, b""))


def succeeds(transfer, *arguments):
    with contextlib.suppress(TransferAbortedError):
        transfer(*arguments)
        return True
    return False


@pytest.mark.parametrize(
    "replies",
    [
        [block(1, A), EOT, block(2, B)],
        [block(1, A), EOT * 2, block(2, B)],
        [block(1, A), EOT + block(2, B)],
        [EOT, block(1, A), block(2, B)],
        [EOT, block(1, A, crc=False), block(2, B, crc=False)],
        [b""] * 6 + [block(1, A, crc=False), block(2, B, crc=False)],
        [block(1, A), EOT + block(2, B)[1:], EOT + block(2, B)[1:], block(2, B)],
    ],
    ids=["one", "two", "before-a-block", "first", "first-checksum", "checksum", "for-soh"],
)
def test_a_stray_eot_does_not_end_a_file(replies):
    channel = scripted(*replies, EOT, EOT)
    receiver = Receiver(channel)
    receiver.receive()
    assert receiver.data == A + B
    assert channel.written[-2:] == [NAK, ACK]


@pytest.mark.parametrize(
    ("replies", "saw_end", "shown"),
    [
        ([EOT], True, b""),
        ([EOT + b"Done. " * 20], True, b"Done. " * 20),
        ([EOT, b"Done. " * 20], True, b"Done. " * 20),
        ([EOT, b"\xdb Done" * 20], True, b""),
        ([EOT + b"\xdb Done" * 20], True, b""),
        ([block(2, B)[:-9], EOT, EOT], True, b""),
        ([block(3, B), EOT, EOT], False, b""),
        ([CAN * 2 + b"Disk error"], False, b"Disk error"),
        ([], False, b""),
    ],
    ids=[
        "one-eot",
        "message",
        "late-message",
        "late-8-bit",
        "8-bit",
        "last-block-lost",
        "block-lost",
        "cancelled",
        "silence",
    ],
)
def test_a_file_is_not_received_without_a_confirmed_end(replies, saw_end, shown):
    channel = scripted(block(1, A), *replies)
    receiver = Receiver(channel)
    assert not succeeds(receiver.receive)
    assert (receiver.data, receiver.saw_end, channel.shown) == (A, saw_end, shown)


def test_a_repeat_is_not_acknowledged_if_the_sender_has_gone_on():
    channel = scripted(block(1, A), block(1, A) + block(2, B), EOT, EOT)
    Receiver(channel).receive()
    assert channel.written == [b"C", ACK, ACK, NAK, ACK]


def test_a_sender_that_drops_the_eighth_bit_is_named():
    stripped = bytes(code & 0x7F for code in block(1, A))
    with pytest.raises(TransferAbortedError, match="without their eighth bit"):
        Receiver(scripted(stripped, stripped)).receive()


def test_a_stray_eot_is_not_an_empty_file():
    with pytest.raises(TransferAbortedError, match="No sender"):
        Receiver(scripted(EOT)).receive()


def test_a_file_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(protocol, "MAX_FILE_BYTES", 128)
    with pytest.raises(TransferAbortedError, match="over the limit"):
        Receiver(scripted(block(1, A), block(2, B))).receive()


@pytest.mark.parametrize(
    ("answers", "confirmed", "eots"),
    [([ACK], True, 1), ([NAK, ACK], True, 2), ([b"", ACK], True, 2), ([], False, 4),
     ([b"$ "], False, 1), ([b"Closing", ACK], False, 1), ([b"Closing" + ACK], True, 1)],
)  # fmt: skip
def test_eot_is_repeated_until_it_is_acknowledged_but_not_to_a_shell(answers, confirmed, eots):
    channel = scripted(ACK, *answers)
    sender = Sender(channel)
    assert succeeds(sender.send, A, b"C") == confirmed
    assert sender.all_accepted
    assert channel.written == [block(1, A)] + [EOT] * eots


@pytest.mark.parametrize("interval", [0.002, 0.05, 0.11, 1, 3])
@pytest.mark.parametrize("invitation", [b"C", b"CK", NAK, b"C.", b".CK", NAK + b".", b"C\r\n"])
def test_invitations(invitation, interval):
    assert first_write(invitation, interval) == [block(1, A, crc=NAK not in invitation)]


def test_invitations_beside_words():
    assert first_write(b"C waiting\r\n", 1) == [block(1, A)]


@pytest.mark.parametrize(
    "message",
    [b"CRC mode\r\n", b"Ctrl-C", b"BLOCK", b"C>", b"Drive C: ", b"Use CRC.", b"ACCCESS ",
     b"> \x1b[C", b"\r\x1b[12C", b"~/SRC"],
)  # fmt: skip
@pytest.mark.parametrize("interval", [0.01, 1])
def test_a_c_in_a_message_is_no_invitation(message, interval):
    assert first_write(message, interval) == []


@pytest.mark.parametrize(
    ("answers", "blocks"),
    [([b"Command not found\r\n$ "], 1), ([ACK, b"Killed\r\n$ "], 2), ([ACK + b"$ "], 1),
     ([ACK, ACK + b"$ "], 2)],
)  # fmt: skip
def test_text_in_place_of_an_answer_stops_the_sending(answers, blocks):
    channel = scripted(*answers)
    with pytest.raises(TransferAbortedError, match="Text came"):
        Sender(channel).send(A + B, b"C")
    assert channel.written == [block(1, A), block(2, B)][:blocks]
    assert channel.shown.endswith(b"$ ")


def test_text_beside_an_answer_does_not():
    channel = scripted(b"Bad block" + NAK, b"Block 1" + ACK, ACK)
    Sender(channel).send(A, b"C")
    assert channel.written == [block(1, A), block(1, A), EOT]


def test_the_receiver_waits_as_long_as_lrzsz_for_a_sender():
    late = scripted(*[b""] * 41, block(1, A), EOT, EOT)
    receiver = Receiver(late)
    receiver.receive()
    assert receiver.data == A
    assert late.now > 120
    absent = scripted()
    assert not succeeds(Receiver(absent).receive)
    assert 140 <= absent.now < 145


def first_write(output, interval):
    """What is sent first to a peer that repeats `output`. It must be sent before that stops."""
    channel = SimulatedChannel(lambda _: pytest.fail("too late") if not channel.coming else b"")
    for number in range(max(5, int(1 / interval))):
        channel.arrive(output, number * interval)
    channel.arrive(CAN * 2, 0)
    assert not succeeds(Sender(channel).send, A)
    return channel.written[:1]


class PlainSender:
    """A sender that believes every answer."""

    def __init__(self, data, size):
        starts = range(0, len(data), size)
        self.queue = [block(n, data[at : at + size]) for n, at in enumerate(starts, 1)] + [EOT]
        self.begun = False

    def answer(self, codes):
        reply = b""
        for code in codes:
            if code == ACK[0] and self.begun:
                del self.queue[:1]
            elif code not in b"C" + NAK:
                continue
            self.begun = True
            reply += b"".join(self.queue[:1])
        return reply


class PlainReceiver:
    """A receiver that believes a lone EOT, unless it is waiting for a block that it refused."""

    def __init__(self):
        self.data, self.refused, self.done = b"", False, False

    def answer(self, packet):
        number = len(self.data) // 128
        if self.done or not packet:
            return b""
        if packet == EOT:
            self.done = not self.refused
            return ACK if self.done else CAN * 2
        if len(packet) < 9:
            return NAK
        if packet == block(number + 1, packet[3:131]):
            self.data += packet[3:131]
        elif packet != block(number, packet[3:131]):
            self.refused = True
            return CAN * 2 if packet == block(number + 2, packet[3:131]) else NAK
        self.refused = False
        return ACK


def through_noise(peer, seed):
    spoil = noise(seed, 0.15)
    return SimulatedChannel(lambda data: spoil(peer.answer(spoil(data))))


@pytest.mark.parametrize("count", [100, pytest.param(3000, marks=pytest.mark.exhaustive)])
def test_noise_gives_the_right_file_or_a_failure(count):
    received = sent = 0
    for seed in range(count):
        size = 128 if seed % 8 else 1024
        data = bytes(random.Random(seed).choices(b"\1\4\6\x15\x18\xfeCab", k=size * (seed % 6)))
        receiver = Receiver(through_noise(PlainSender(data, size), seed))
        if succeeds(receiver.receive):
            received += 1
            assert receiver.data == data, seed
        assert data.startswith(receiver.data), seed
        peer = PlainReceiver()
        if succeeds(Sender(through_noise(peer, seed)).send, data, b"C"):
            sent += 1
            assert peer.data == data, seed
    assert min(received, sent) > 0.8 * count


class NoisySocket(SimulatedChannel):
    """A real connection, whose bytes are spoilt in both directions."""

    byte_seconds = 0.0

    def __init__(self, connection, spoil):
        self.connection, self.spoil, self.unread, self.shown = connection, spoil, b"", b""

    def clock(self):
        return time.monotonic()

    def read(self, seconds):
        until = self.clock() + seconds
        while not self.unread:
            if not select.select([self.connection], [], [], max(0, until - self.clock()))[0]:
                break
            self.unread = self.spoil(os.read(self.connection.fileno(), 4096))
        code, self.unread = self.unread[:1], self.unread[1:]
        return code

    def write(self, data):
        self.connection.sendall(self.spoil(data))


@pytest.mark.slow
@pytest.mark.exhaustive_except("rx -c-0", "sx-0")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("command", ["sx", "sx -k", "rx -c"])
def test_noise_on_the_line_to_lrzsz(tmp_path, command, seed):
    data, path = random.Random(seed).randbytes(2048), tmp_path / "file"
    name, *options = command.split()
    if name == "sx":
        path.write_bytes(data)
    ours, theirs = socket.socketpair()
    with ours, theirs, contextlib.ExitStack() as cleanup:
        words = need(name), "-q", *options, path.name
        process = subprocess.Popen(words, stdin=theirs, stdout=theirs, cwd=tmp_path)
        cleanup.callback(end_process, process)
        channel = NoisySocket(ours, noise(seed, 0.1))
        if name == "sx":
            receiver = Receiver(channel)
            receiver.receive()
            assert receiver.data == data
        else:
            Sender(channel).send(data)
            process.wait(60)
            assert path.read_bytes() == data
