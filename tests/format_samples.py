"""A small file in each format that `sgec import` reads. The fuzzer starts from these too."""

import json

from commands import jsonl

M2 = """\
S She have two cat .
A 1 2|||SVA|||has|||REQUIRED|||-NONE-|||0
A 3 4|||Nn|||cats||kittens|||REQUIRED|||-NONE-|||0
A 1 2|||R:VERB:TENSE|||had|||REQUIRED|||-NONE-|||2

S I do n't like the music .
A 4 5|||ArtOrDet|||-NONE-|||OPTIONAL|||-NONE-|||0
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||1

S Nothing is wrong .

S We went to to there .
A 2 4|||U:PREP||||||REQUIRED|||-NONE-|||0
A 4 5|||UNK|||there|||REQUIRED|||-NONE-|||0
"""

CSV = """\
id,speaker,text,corrected,level
a1,Ana,"Well, she have two cat.","Well, she has two cats.",B1
a2,Bo,He go home.,He goes home.,A2
"""

CLIPS_CSV = """\
id,audio,start,end,transcript
a1,talk.wav,0.5,2.25,she have two cat
a2,talk.wav,2.25,1250.5,he don't go
"""

KALDI = {
    "text": "talk-1 she have two cat\ntalk-2 he don't go\ntalk-3\n",
    "wav.scp": "talk talk.wav\n",
    "segments": "talk-1 talk 0.5 2.25\ntalk-2 talk 2.25 4\ntalk-3 talk 4 -1\n",
    "utt2spk": "talk-1 ana\ntalk-2 bo\ntalk-3 ana\n",
}

NEMO = jsonl(
    [
        {"audio_filepath": "a.wav", "duration": 1.5, "text": "he go", "pred_text": "he goes"},
        {"audio_filepath": "b.wav", "offset": 2, "duration": 1.5, "text": "", "pred_text": "uh"},
    ]
)

RECORDING = {"id": "talk", "sources": [{"type": "file", "channels": [0], "source": "talk.wav"}]}
SUPERVISION = {
    "id": "talk-1",
    "recording_id": "talk",
    "start": 0.5,
    "duration": 1.75,
    "channel": 0,
    "text": "SHE HAVE TWO CAT",
    "speaker": "ana",
}
CUT = {
    "id": "cut-1",
    "type": "MonoCut",
    "start": 10,
    "duration": 3,
    "channel": 0,
    "supervisions": [SUPERVISION],
    "recording": RECORDING,
}

CTM = """\
;; a comment
talk A 0.5 0.25 she 0.9
talk A 0.75 0.25 has 0.5
talk A 1.0 0.1 [noise] 1.0
talk A 2.3 0.2 hello 1.0
talk A 3.1 0.4 go 0.75
"""

STM = """\
;; LABEL "O" "Overall" "Overall"
talk A ana 0.5 2.25 <o,f0,female> she (uh) { have / has } [laughter] cats
talk A gap 2.25 3 ignore_time_segment_in_scoring
talk A bo 3 4 he don't go
talk A bo 5 6 bye
"""

SRT = """\
1
00:00:00,500 --> 00:00:02,250
She have
<i>two</i> cat.

2
01:00:02,250 --> 01:00:04,000
[door slams] He don't go.
"""

VTT = """\
WEBVTT

NOTE not a cue

first
00:00.500 --> 00:02.250 align:start
<v Ana>She have
<i>two</i> cat &amp; a dog.

01:00:02.250 --> 01:00:04.000
He don't go.
"""

HOO_TEXT = "The naïve parser.\nIt work on the English text; results vary."
HOO_XML = """\
<?xml version="1.0" ?>
<edits>
  <edit index="0001-0001" start="22" end="26" type="AGV">
    <original>work</original>
    <corrections><correction>works</correction><correction>worked</correction></corrections>
  </edit>
  <edit index="0001-0002" start="30" end="34" type="UD">
    <original>the </original>
    <corrections><correction><empty/></correction></corrections>
  </edit>
  <edit index="0001-0003" start="48" end="48" type="MD">
    <original><empty/></original>
    <corrections><correction/><correction>the </correction></corrections>
  </edit>
  <edit index="0001-0004" start="56" end="60" type="RV"><original>vary</original></edit>
</edits>
"""

NICT = """\
<interview>
<filename>E_file09001.txt</filename>
<head version="1.3"><SST_level>4</SST_level></head>
<body basictag_version="2.1.3" errortag_version="1.1">
<A>Hello, <H pn="B's name">XXX02</H>. What did you do on Friday?</A>
<B>O K. <F>Uh-huh</F>. <R>I</R> I <v_tns odr="1" crr="repaired">repair</v_tns> <.></.>
<SC>my <R>ra</R> radio</SC> <at odr="2" crr="a"></at> T V. <nvs>laughter</nvs></B>
<A>Was it hard?</A>
<B>It <v_tns odr="1" crr="was">'s</v_tns> <n_cs odr="3" crr="my uncles' idea">idea of my <OL>
<n_num odr="2" crr="uncles">uncle</n_num></n_cs></OL>. We ate <JP>oden</JP> after that.
Do you own one? <CO>And then we</CO>. <F>Mm</F>.</B>
</body>
</interview>
"""

SWITCHBOARD = """\
FILENAME: 4000_1000_1001
=========================================================================

A.1: {F Uh, } [ I, + I ] grow [ to-, + tomatoes ] <laughter> and [ some red, --

B.2: # Uh-huh. # /

A.3: -- + {E I mean, } some green ] beans. / {C And } (( that's ))
it. -/ *[[ listen again ]]
"""

DISFL_QA = json.dumps(
    {
        "q1": {
            "original": "Who built the bridge?",
            "disfluent": "Who built the tower, uh, no, the bridge?",
        },
        "q2": {"original": "When did it open?", "disfluent": "When did it close, or the reverse?"},
    }
)

EDIT = {
    "start": 1,
    "end": 2,
    "original": "have",
    "correction": "has",
    "char_start": 4,
    "char_end": 8,
    "audio_start": 1.5,
    "audio_end": 1.75,
    "type": "R:VERB:SVA",
    "confidence": 0.9,
    "explanation": "Use “has” with she.",
}
INSERTION = {
    "start": 2,
    "end": 2,
    "original": "",
    "correction": "a",
    "audio_start": 1.75,
    "audio_end": 1.75,
    "type": "M:DET",
}
ANSWER = {
    "id": "answer",
    "speaker": "Ana",
    "transcript": "um she have cat it sleeps",
    "words": [
        {"word": word, "start": 1 + n / 4, "end": 1.25 + n / 4, "confidence": 0.75}
        for n, word in enumerate(["um", "she", "have", "cat", "it", "sleeps"])
    ],
    "tags": "FOOOOO",
    "fluent": "she have cat it sleeps",
    "sentences": [{"start": 0, "end": 3}, {"start": 3, "end": 5}],
    "corrected": "she has a cat it sleeps",
    "edits": [EDIT, INSERTION],
    "stages": {"transcribe": {}, "disfluency": {}, "correct": {}},
}
