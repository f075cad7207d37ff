#!/bin/sh
# Claude Code runs this in every conversation, so it tells a lesson from other work before it starts Python.
# It always exits 0: any other status could block a prompt or a tool.

event=$1
input=$(cat)
harness=${0%/hooks/*}

# Sets `value` to a field that holds no quotation mark. Inside a JSON string, its name would be escaped.
field() {
    value=
    case $input in
    *"\"$1\":\""*) value=${input#*"\"$1\":\""} ;;
    *"\"$1\": \""*) value=${input#*"\"$1\": \""} ;;
    esac
    value=${value%%\"*}
}

# A plugin's skills carry its name. In the checkout they have none.
is_our_skill() {
    case $1 in yat:*) return 0 ;; '' | *[!a-z0-9-]*) return 1 ;; esac
    [ -z "$CLAUDE_PLUGIN_ROOT" ] && [ -d "$harness/skills/$1" ]
}

# The plugin and the checkout may both be listening. Only one of them can make the folder.
claim() {
    (umask 077 && mkdir -p "$state/claims") 2> /dev/null || return 0
    mkdir "$state/claims/$1" 2> /dev/null || [ ! -d "$state/claims/$1" ]
}

tell_model() {
    field hook_event_name
    sed "s/EVENT/$value/" "$state/$1"
}

field session_id
case $value in '' | *[!A-Za-z0-9_-]*) exit 0 ;; esac
state=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/yat/lessons/$value

# Claude Code cuts a hook's context at 10,000 characters, so the standing rules wait in parts, one for each hook.
if [ "$event" = brief ]; then
    [ -f "$state/brief-$2" ] || exit 0
    field prompt_id
    claim "brief-$2-${value:-$$}" && tell_model "brief-$2"
    exit 0
fi

if [ ! -f "$state/lesson.json" ]; then
    case $event$input in
    prompt*'"prompt":"/'* | prompt*'"prompt": "/'*) field prompt && value=${value#/} && value=${value%%[ \\]*} ;;
    tool*'"tool_name":"Skill"'* | tool*'"tool_name": "Skill"'*) field skill ;;
    *) value= ;;
    esac
    if ! is_our_skill "$value"; then
        # The first message after a lesson tells the model that its rules have ended.
        [ "$event" = prompt ] && [ -f "$state/over" ] && claim over && tell_model over && rm -f "$state/over"
        exit 0
    fi
fi

# On its way out Claude Code may not wait for Python. It gives "other" after each `claude -p`, which may be resumed.
if [ "$event" = end ]; then
    field reason
    [ "$value" = other ] || : > "$state/left"
fi

# `yat install` writes this file, which names its Python and its home.
python=$harness/../.venv/bin/python
[ -r "$harness/hooks/installed.sh" ] && . "$harness/hooks/installed.sh"
if [ -x "$python" ]; then
    set -- "$python" -P -m yat
else
    set -- yat
    command -v yat > /dev/null || sleep 1 # lets a copy that has a yat claim the event
fi

[ "$event" = start ] || claim "$(printf %s "$input" | cksum | tr ' ' -)" || exit 0
if output=$(printf %s "$input" | "$@" hook); then
    printf '%s\n' "$output"
else
    echo '{"systemMessage": "yat could not run, so nothing was recorded or checked. Run `yat install` again, or `make run` in a checkout."}'
fi
exit 0
