"""Synthetic posts in English and Russian, which share no word: three happenings of one day, and chatter."""

import random
from datetime import UTC, datetime, timedelta

import polars as pl

from graphevent.tables import DOCUMENTS, conform, in_arrival_order

WORDS = {
    "earthquake": {
        "en": "earthquake destroyed houses mountains injured rescuers "
        "ruins victims village tremors survivors collapsed",
        "ru": "землетрясение разрушило дома горах раненые спасатели "
        "руины жертвы деревня толчки выжившие обрушились",
    },
    "strike": {
        "en": "strike railway workers wages trains cancelled union "
        "passengers station negotiations demands drivers",
        "ru": "забастовка железнодорожники рабочие зарплата поезда отменены "
        "профсоюз пассажиры вокзал переговоры требования машинисты",
    },
    "final": {
        "en": "football final goal champions stadium team victory coach fans cup penalty match",
        "ru": "футбол финал гол чемпионы стадион команда победа тренер болельщики кубок пенальти матч",
    },
}
EVERYDAY = {
    "en": (
        "coffee tea breakfast milk bread cheese dinner soup|cat dog "
        "bird horse fish animal|rain snow wind sun cold winter|"
        "book novel author library poem reading|music song guitar "
        "concert singer piano|school teacher lesson exam student|"
        "phone computer screen internet software|shirt dress shoes "
        "jacket fashion|garden flowers tree roses grass"
    ),
    "ru": (
        "кофе чай завтрак молоко хлеб сыр ужин суп|кошка собака птица "
        "лошадь рыба животное|дождь снег ветер солнце холод зима|"
        "книга роман автор библиотека стихи чтение|музыка песня гитара "
        "концерт певец пианино|школа учитель урок экзамен студент|"
        "телефон компьютер экран интернет программа|рубашка платье "
        "обувь куртка мода|сад цветы дерево розы трава"
    ),
}
FILLER = {
    "en": "the a in of and is this today now just very so we they here again new more about",
    "ru": "в на и это что сегодня сейчас только очень так мы они здесь снова новый ещё про не",
}


def bilingual_posts(seed=0, each=25, chatter=200):
    chance, start, rows = random.Random(seed), datetime(2025, 3, 1, tzinfo=UTC), []

    def post(label, language, words, hour):
        words = [*words, *chance.sample(FILLER[language].split(), 4)]
        chance.shuffle(words)
        number = str(len(rows))
        rows.append((number, f"user{number}", " ".join(words), start + timedelta(hours=hour), label))

    for language, subjects in EVERYDAY.items():
        for label, words in WORDS.items():
            name, *others = words[language].split()
            for _ in range(each):
                post(label, language, [name, *chance.sample(others, 4)], 240 + chance.expovariate(1 / 6))
        for _ in range(chatter):
            words = [
                word
                for subject in chance.sample(subjects.split("|"), 2)
                for word in chance.sample(subject.split(), 2)
            ]
            post(f"chatter{len(rows)}", language, words, chance.uniform(0, 480))
    table = pl.DataFrame(rows, ["id", "author", "description", "uploaded_at", "label"], orient="row")
    return in_arrival_order(conform(table, DOCUMENTS))
