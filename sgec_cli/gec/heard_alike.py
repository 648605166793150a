"""Spellings that no listener could tell apart."""

import re

_HOMOPHONES = [
    "there their theyre", "to too two", "for four", "your youre", "whose whos", "hear here",
    "no know", "new knew", "right write", "by buy bye", "week weak", "weather whether", "one won",
    "meet meat", "see sea", "our hour", "where wear", "would wood", "whole hole", "past passed",
    "ate eight", "break brake", "peace piece", "wait weight", "son sun", "read red", "road rode",
    "threw through", "allowed aloud", "practice practise", "advice advise", "ok okay",
    "than then", "affect effect", "cause because", "till until", "mr mister", "alright allright",
    "gonna goingto", "wanna wantto", "gotta gotto", "kinda kindof",
]  # fmt: skip
_SOUND = {word: group for group in _HOMOPHONES for word in group.split()}


def sounds_the_same(said: str, correction: str) -> bool:
    """ "Its" for "it's", "every day" for "everyday", "there" for "their"."""
    first, second = (re.sub(r"[\W_]", "", text.lower()) for text in (said, correction))
    return _SOUND.get(first, first) == _SOUND.get(second, second)
