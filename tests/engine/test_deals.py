"""A released seed gives the same deals for ever."""

from collections import Counter
from hashlib import blake2b
from itertools import count

from eights import Rules
from eights.engine.cards import CARDS
from eights.engine.deals import ANYONE, Dealing, new_seed, seed_sha256
from eights.engine.game_state import GameState
from eights.engine.replay import read_replay
from eights.engine.tables import tables_for

LABELS = ["random@1", "Zoë@2", "greedy@1"]


def first_deal(dealing, deal, rotation=0, attempt=0):
    now = GameState(tables_for(Rules()), 3, dealing.key(deal, rotation, attempt)).round
    return now.dealer, " ".join(CARDS[card] for card in now.dealt), CARDS[now.starter]


def seated(dealing, labels, deal, rotation):
    return [labels[place] for place in dealing.seating(deal, rotation)]


def documented_deal(seed, labels, deal):
    """The derivation in docs/rules.md, written out with nothing of the engine's."""
    root = blake2b(seed.encode(), digest_size=32, person=b"eights-deals-1").digest()
    table = blake2b(f"table 0 {' '.join(sorted(labels))}".encode(), digest_size=32, key=root).digest()

    def taker(purpose):
        stream = (
            byte for block in count() for byte in blake2b(table + f"{purpose} {block}".encode()).digest()
        )

        def take(items):
            place = next(byte for byte in stream if byte < 256 - 256 % len(items)) % len(items)
            items[place], items[-1] = items[-1], items[place]
            return items.pop()

        return take

    take, waiting = taker(f"seating {deal}"), sorted(labels)
    seating = [take(waiting) for _ in labels]
    pack = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
    take, stock, cutting = taker(f"cards {deal} cut"), pack.copy(), range(len(labels))
    while len(cutting) > 1:
        cards = [take(stock) for _ in cutting]
        stock += cards
        ranks = ["A23456789TJQK".index(card[0]) for card in cards]
        cutting = [seat for seat, rank in zip(cutting, ranks, strict=True) if rank == min(ranks)]
    take, stock = taker(f"cards {deal} round 1"), pack.copy()
    dealt = [take(stock) for _ in range(5 * len(labels))]
    while (starter := take(stock))[0] == "8":
        stock.append(starter)
    return seating, (cutting[0], " ".join(dealt), starter)


def test_the_documented_derivation_gives_our_deals():
    dealing = Dealing("sëed", LABELS)
    for deal in range(100):
        assert (seated(dealing, LABELS, deal, 0), first_deal(dealing, deal)) == documented_deal(
            "sëed", LABELS, deal
        )


def test_the_test_vectors():
    dealing = Dealing("example", ["greedy@1", "mine@1", "random@1"])
    assert dealing.seating(0, 0) == (0, 2, 1)
    assert first_deal(dealing, 0) == (0, "4H 8S JH KC 9C 6D 4D 8H 9D 4C 4S JS 6H TC JD", "2S")
    assert first_deal(Dealing("example", LABELS, duplicate=False, redeal=1), 7, 2, 3) == (
        0,
        "3D 4S 5H QS 6D 6C KC TS 2C KS 3S 9S 2D 2S 8S",
        "4H",
    )
    assert blake2b(dealing.seat_keys(7, 2, 0)[1]).hexdigest()[:32] == "303c14d52d37ee3cf12547ecbb535024"


def test_a_stored_replay_of_format_1_reads_without_playing():
    (only,) = read_replay(bytes.fromhex("0102 01000302 00000102 0710 a6 dd0107 d60035 0c ff"))
    assert only.to_json() == {
        "dealer": 1,
        "ending": "out",
        "points": [0, 258],
        "hands": [["8C"], ["4D"]],
        "starter": "4C",
        "events": [
            {"type": "play", "seat": 0, "card": "8C"},
            {"type": "play", "seat": 1, "card": "8C", "suit": "H"},
            {"type": "pass", "seat": 0},
            {"type": "draw", "seat": 0, "card": "KC"},
        ],
    }


def test_the_order_of_entry_changes_nothing():
    forward, backward = Dealing("s", LABELS), Dealing("s", LABELS[::-1])
    for deal in range(20):
        assert first_deal(forward, deal) == first_deal(backward, deal)
        assert seated(forward, LABELS, deal, 1) == seated(backward, LABELS[::-1], deal, 1)


def test_every_bot_gets_every_seat_of_a_deal_with_the_same_cards():
    dealing = Dealing("s", LABELS)
    seatings = [dealing.seating(4, rotation) for rotation in range(3)]
    assert all(sorted(seat) == [0, 1, 2] for seat in zip(*seatings, strict=True))
    assert len({first_deal(dealing, 4, rotation, attempt=rotation) for rotation in range(3)}) == 1


def test_the_seating_is_drawn_for_each_deal():
    seatings = Counter(Dealing("s", LABELS).seating(deal, 0) for deal in range(600))
    assert len(seatings) == 6
    assert min(seatings.values()) > 70


def test_without_duplicates_every_game_and_attempt_has_its_own_cards():
    dealing = Dealing("s", LABELS, duplicate=False)
    assert (
        len({first_deal(dealing, 0, rotation, attempt) for rotation in range(3) for attempt in range(3)}) == 9
    )


def test_the_seed_the_table_and_a_redeal_each_change_the_cards():
    others = [Dealing("t", LABELS), Dealing("s", [ANYONE, *LABELS[1:]]), Dealing("s", LABELS, redeal=1)]
    assert len({first_deal(dealing, 0) for dealing in [Dealing("s", LABELS), *others]}) == 4


def test_a_seed_has_256_bits_and_its_hash_is_of_its_text():
    assert len(bytes.fromhex(new_seed())) == 32
    assert seed_sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
