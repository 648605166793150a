# Sourced by the recipes: steps that are skipped once done, so that a recipe can be run again.

# train NAME KIND ARGUMENTS...
train() {
  local name=$1
  shift
  [ -e "$name/sgec-model.json" ] || sgec train "$@" -o "$name"
}

# write FILE COMMAND...
write() {
  local file=$1
  shift
  [ -e "$file" ] || { "$@" > "$file.partial" && mv "$file.partial" "$file"; }
}
