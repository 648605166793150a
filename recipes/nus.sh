#!/bin/sh
# Rebuilds the shipped NUS models: recipes/nus.sh DATA OUTPUT [options of `sgec train nus`]
#
# DATA holds clean-text/ and toefl-spell/ (sources: docs/written-text.md). OUTPUT is a new folder;
# its files replace those in sgec_cli/models/weights/nus/. KenLM's build_binary must be on the
# PATH; it is built from https://github.com/kpu/kenlm.
set -eu
data=${1:?usage: recipes/nus.sh DATA OUTPUT}
output=${2:?usage: recipes/nus.sh DATA OUTPUT}
shift 2
command -v build_binary > /dev/null || { echo "KenLM's build_binary is not on the PATH" >&2; exit 2; }

text=$data/clean-text
sgec train nus "$text/acl-abstracts.txt.gz" "$text/oanc.txt.gz" "$text/graded-articles.txt.gz" \
    --more-text "$text/tatoeba.txt.gz" --max-words 3800000 \
    --misspellings "$data/toefl-spell/Annotations.tsv" --output "$output" "$@"

# A quantised trie is a fraction of the ARPA file's size, and loads at once.
build_binary -q 6 -b 5 -a 64 trie "$output/lm.arpa" "$output/lm.binary"
rm "$output/lm.arpa"
