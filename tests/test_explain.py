"""The sentence that tells a learner why."""

import re

import pytest
from feedback_records import marked
from hypothesis import given, settings
from hypothesis import strategies as st

from sgec_cli.feedback.explain import Kind, diagnose, explain
from sgec_cli.feedback.explain.english import word_set

CATEGORIES = sorted(
    word_set(
        "ADJ ADJ:FORM ADV CONJ CONTR DET MORPH NOUN NOUN:INFL NOUN:NUM NOUN:POSS ORTH OTHER "
        "PART PREP PRON PUNCT SPELL VERB VERB:FORM VERB:INFL VERB:SVA VERB:TENSE WO"
    )
)


def diagnosed(text):
    words, (edit,) = marked(text)
    return diagnose(edit, words)


CAUSES = """
She has two [cat.>cats.|R:NOUN:NUM]
    After “two”, use the plural: “cats”.
many old [book>books|R:NOUN:NUM]
    After “many”, use the plural: “books”.
one of my [friend>friends|R:NOUN:NUM]
    After “one of”, use the plural: “friends”.
every [days>day|R:NOUN:NUM]
    After “every”, use the singular: “day”.
some [advices>advice|R:NOUN:INFL]
    “advice” is uncountable here, so it has no -s.
the [childs>children|R:NOUN:INFL]
    The usual plural of “child” is “children”, not “childs”.
She [have>has|R:VERB:SVA] it
    With “she”, use “has”, not “have”.
he always [watch>watches|R:VERB:SVA]
    With “he”, use “watches”, not “watch”.
i [is>am|R:VERB:SVA] here
    With “I”, use “am”, not “is”.
it [don’t>doesn’t|R:VERB:SVA] work
    With “it”, use “doesn’t”, not “don’t”.
there [is>are|R:VERB:SVA] two
    After “there”, the verb matches what comes next: use “are”, not “is”.
yesterday i [go>went|R:VERB:TENSE] out
    With “yesterday”, use the past tense: “went”, not “go”.
we [stop>stopped|R:VERB:TENSE] last monday
    With “last Monday”, use the past tense: “stopped”, not “stop”.
we [buyed>bought|R:VERB:INFL] it
    “buy” is an irregular verb: use “bought”, not “buyed”.
he can [swims>swim|R:VERB:FORM]
    After “can”, use the base form of the verb: “swim”, not “swims”.
does he [likes>like|R:VERB:SVA] it
    After “does”, use the base form of the verb: “like”, not “likes”.
i have never [ate>eaten|R:VERB:FORM]
    After “have”, use the past participle: “eaten”, not “ate”.
i enjoy [to swim>swimming|R:VERB:FORM]
    After “enjoy”, use the -ing form: “swimming”, not “to swim”.
i want [>to|M:VERB:FORM] leave
    Use “to” before this verb: “want to leave”.
you must [to>|U:VERB:FORM] leave
    Leave out “to”: after “must”, the verb comes without it.
i [am>|U:VERB] agree
    Leave out “am”: “agree” is already a verb.
she [>is|M:VERB] tall
    The verb “be” is missing: add “is” after “she”.
[a>an|R:DET] hour
    Before a vowel sound, use “an”, not “a”: “an hour”.
[an>a|R:DET] university
    Before a consonant sound, use “a”, not “an”: “a university”.
i am [>a|M:DET] nurse
    Add “a” before “nurse”: a singular countable noun needs an article.
[Doctor>The doctor|M:DET] is in
    The article “the” is needed before “doctor” here.
[much>many|R:ADJ] cars
    Use “many”, not “much”: “many” is for things that you can count.
it depends [of>on|R:PREP] you
    After “depends”, use “on”, not “of”: “depends on”.
[in>on|R:PREP] friday
    With days, use “on”, not “in”: “on Friday”.
we went [to>|U:PREP] home
    Leave out “to”: we say “went home”.
[me>i|R:PRON] like it
    As the subject of a verb, use “I”, not “me”.
it is [more big>bigger|R:ADJ:FORM]
    The comparative of “big” is “bigger”, not “more big”.
she sings [good>well|R:ADV]
    Use the adverb “well” here, not “good”.
my [sister>sister's|M:NOUN:POSS] bag
    To show whose it is, use the possessive form: “sister's bag”.
a [car red>red car|R:WO]
    Change the word order: “red car”, not “car red”.
so [i>I|R:ORTH] left
    The word “I” is always a capital letter.
[she>She|R:ORTH] left.
    Start a sentence with a capital letter: “She”.
I [dont>don't|R:CONTR] know
    “don't” needs an apostrophe.
[However>However,|M:PUNCT] no
    Add a comma: “However,”.
[alot>a lot|R:ORTH]
    Write “a lot” as separate words.
I [recieve>receive|R:SPELL] it
    Check the spelling: write “receive”, not “recieve”.
"""


@pytest.mark.parametrize(("text", "sentence"), re.findall(r"(.+)\n    (.+)", CAUSES))
def test_a_cause_is_given_when_the_words_show_it(text, sentence):
    assert diagnosed(text).why == sentence


@pytest.mark.parametrize(
    ("text", "untrue"),
    [
        ("he [like>likes|R:NOUN:NUM] it", "plural"),  # ERRANT takes a verb for a noun
        ("my aunt [work>works|R:NOUN:NUM] here", "plural"),
        ("i have many [look>looks|R:VERB:SVA]", "subject"),  # and a noun for a verb
        ("people who like it [is>are|R:VERB:SVA] few", "“it”"),  # an object, not the subject
        ("the man who saw you [have>has|R:VERB:SVA] gone", "“you”"),
        ("he and she [is>are|R:VERB:SVA] here", "“she”"),
        ("people there [is>are|R:VERB:SVA] kind", "“there”"),
        ("if i [was>were|R:VERB:SVA] you", "subject"),
        ("At two, [cat>cats|R:NOUN:NUM] sleep", "“two”"),  # across a comma
        ("in 2020 [price>prices|R:NOUN:NUM] rose", "2020"),
        ("each one [cost>costs|R:VERB:SVA] more", "plural"),
        ("i [am>was|R:VERB:TENSE] ill but he left yesterday", "yesterday"),  # another clause
        ("a [close>closed|R:MORPH] door", "past tense"),
        ("i go to [works>work|R:NOUN:NUM]", "verb"),
        ("we go [>to|M:VERB:FORM] nara", "verb"),
        ("it is [>a|M:DET] little cold", "countable"),
        ("[a>|U:DET] music teachers", "uncountable"),
        ("he is [friend>friendly|R:MORPH]", "adverb"),
        ("a good [teach>teacher|R:MORPH]", "comparative"),
        ("i think [it>it's|M:CONTR] good", "plural"),
    ],
)
def test_no_cause_is_made_up(text, untrue):
    assert untrue not in diagnosed(text).why


def test_the_kind_follows_the_words_and_not_a_wrong_type():
    assert diagnosed("my brother [like>likes|R:NOUN:NUM] football").kind == Kind.AGREEMENT
    assert diagnosed("two [womens>women|R:SPELL]").kind == Kind.NUMBER


@pytest.mark.parametrize("category", [*CATEGORIES, "SOMETHING:NEW"])
def test_every_type_and_operation_says_what_to_change(category):
    assert "“blick”" in diagnosed(f"we [>blick|M:{category}] now").why
    assert "“dax”" in diagnosed(f"we [dax>|U:{category}] now").why
    replaced = diagnosed(f"we [dax>blick|R:{category}] now").why
    assert "“dax”" in replaced and "“blick”" in replaced


WORDS = st.sampled_from(
    sorted(
        word_set(
            "a an the to i he it is are was have go goes went going cat cats two more "
            "good its it's of on there last , . - ( “ {x} Cat cat. don't é 7 ' s ed"
        )
    )
)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(*[st.lists(WORDS, max_size=2)] * 4, st.sampled_from(CATEGORIES))
def test_any_edit_gets_one_sentence(before, old, new, after, category):
    if old == new:
        new = [*new, "x"]
    edit = {
        "start": len(before),
        "end": len(before) + len(old),
        "original": " ".join(old),
        "correction": " ".join(new),
        "type": f"R:{category}",
    }
    why = explain(edit, before + old + after)
    assert why.rstrip("”")[-1] in ".?"
    assert "“”" not in why.replace("““", "")
