import numpy as np
import pytest

from graphevent.core.window import Window
from graphevent.summaries.events import describe_documents
from tests.summaries.scenes import at, crowd, describe, everyday, frame


def named(rows: list[dict]) -> dict:
    return describe([*everyday(), *rows])["it"]


def posts(texts: list[str]) -> list[dict]:
    return [
        {"label": "it", "author": f"poster{number}", "description": text, "uploaded_at": at(number / 10)}
        for number, text in enumerate(texts)
    ]


def test_a_name_is_the_phrase_that_people_share_as_print_would_write_it():
    titles = [
        "FÊTE DES LUMIÈRES",
        "Fête des Lumières 17",
        "la fête des lumières, place Bellecour",
        "IMG_2041",
        None,
    ]
    event = named(crowd("it", titles, tags=["oldtown", "fetedeslumieres"]))
    assert event["name"] == "Fête des Lumières"
    assert "lumières" in event["keywords"]
    assert "des" not in event["keywords"]


def test_one_large_album_does_not_outvote_the_crowd():
    album = [crowd("it", ["Holiday with grandma"], author="tourist")[0] for _ in range(200)]
    assert named(album + crowd("it", ["Harbour Regatta"] * 4))["name"] == "Harbour Regatta"


def test_posts_are_named_by_a_phrase_and_not_by_their_clutter():
    event = named(
        posts(
            [
                "RT @newsdesk: Huge warehouse explosion in Tarvik http://t.co/a1",
                "RT @newsdesk: police confirm the warehouse explosion in Tarvik http://t.co/a1",
                "RT @newsdesk: is anyone near the warehouse explosion?",
                "Warehouse explosion in Tarvik &amp; the roads are shut",
                "@mum we are fine, the warehouse explosion was far from us",
                "Thinking of everyone in Tarvik",
            ]
        )
    )
    assert event["name"] == "Warehouse explosion in Tarvik"
    assert not {"rt", "newsdesk", "http", "amp", "the"} & set(event["keywords"])


@pytest.mark.parametrize(
    ("name", "around"),
    [
        ("День города", ["{} в центре", "Сегодня {}", "{}, вечер", "Наш {} был шумным", "Ура, {}"]),
        ("隅田川花火大会", ["{}に行った", "今日は{}です", "{}の写真", "友達と{}へ", "初めての{}"]),
        ("上海国际马拉松", ["今天参加{}", "{}开跑了", "我在{}现场", "为{}加油", "第一次跑{}"]),
        ("부산 불꽃축제", ["오늘 {} 왔어요", "{}에서 찍은 사진", "친구랑 {}", "{}는 최고", "멋진 {} 구경"]),
        ("مهرجان الربيع", ["صور من {}", "{} اليوم", "في {} مع الأصدقاء", "حضرت {}", "{} جميل"]),
        ("दिवाली मेला", ["आज {} में", "{} की तस्वीरें", "हम {} गए", "शानदार {}", "{} देखा"]),
        ("เทศกาลสงกรานต์", ["ไป{}มา", "{}สนุกมาก", "วันนี้มี{}", "รูปจาก{}", "ชอบ{}จัง"]),
    ],
)
def test_names_keep_their_own_script(name, around):
    assert named(posts([text.format(name) for text in around]))["name"] == name


@pytest.mark.parametrize(
    "title",
    [
        "IMG_2041",
        "DSC01234.JPG",
        "_MG_0042",
        "P1010123",
        "DSCN0042",
        "20240615_120301",
        "PXL_20240615_1203.jpg",
        "100_1234",
        "IMG 2041",
        "OLYMPUS DIGITAL CAMERA",
        "Untitled",
        "17",
        "",
        None,
    ],
)
@pytest.mark.parametrize("people", [1, 3])
def test_a_file_name_is_never_a_name(title, people):
    event = named(crowd("it", [title] * people, latitude=45.76, longitude=4.83))
    assert (event["name"], event["keywords"]) == ("Lyon, 15 June 2024", [])


@pytest.mark.parametrize("title", ["Apollo 11", "Airbus A380", "EURO2024 final", "The Velvet Otters"])
def test_numbers_and_articles_that_belong_to_a_name_stay(title):
    assert named(crowd("it", [title] * 4))["name"] == title


def test_a_description_does_not_depend_on_the_language_of_other_events():
    french = [
        row for number in range(40) for row in crowd(f"fr{number}", ["Le pont et les quais dans la nuit"] * 2)
    ]
    documents = frame([*crowd("it", ["Marché dans Tarvik", "Marché Tarvik"]), *french])
    window, group_of = Window(documents), np.arange(len(documents)) // 2
    alone = describe_documents(window, np.where(group_of == 0, 0, -1))
    assert alone.row(0) == describe_documents(window, group_of).row(0)


def test_a_lone_post_is_quoted():
    text = "RT @bob: Thanks to @ann for the lift to the station, in all that rain, and for the umbrella"
    assert named(posts([text]))["name"] == "Thanks to @ann for the lift to the station, in all that…"


def test_stop_words_alone_are_quoted_and_never_listed():
    event = named(posts(["it is what it is"] * 6))
    assert (event["name"], event["keywords"]) == ("it is what it is", [])


def test_no_name_holds_a_control_character():
    for people in (1, 4):
        name = named(crowd("it", ["Gala \x1b[2J night\x1f of \u202ethe year\n"] * people))["name"]
        assert name.isprintable()
        assert "Gala" in name


def test_representatives_are_typical_and_vary():
    titles = ["Kite Day"] * 6 + [
        "Kite Day dragon",
        "Kite Day dragon",
        "Kite Day prizes",
        "Kite Day prizes",
        "lunch",
    ]
    rows = [row | {"id": f"{number} {row['title']}"} for number, row in enumerate(crowd("it", titles))]
    chosen = [id.split(" ", 1)[1] for id in named(rows)["representatives"]]
    assert len(chosen) == 5
    assert set(chosen[:2]) == {"Kite Day dragon", "Kite Day prizes"}
