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

# Sets `value` to a field that holds a number, true or false.
bare_field() {
    value=${input#*"\"$1\":"}
    value=${value# }
    value=${value%%[!a-z0-9]*}
}

display() {
    printf '{"hookSpecificOutput": {"hookEventName": "MessageDisplay", "displayContent": "%s"}}\n' "$1"
}

# Writes a file of the held message, so that no reader finds a part of it.
keep() {
    (umask 077 && mkdir -p "$held" && printf %s "$2" > "$held/$$" && mv "$held/$$" "$held/$1") 2> /dev/null
}

# Runs the command on the input, and kills it if it takes too long.
in_time() {
    printf %s "$input" | "$@" &
    worker=$!
    (trap 'kill $!; exit' TERM; sleep "$patience" & wait $! && kill -9 $worker) > /dev/null 2>&1 &
    wait $worker 2> /dev/null
    kill $! 2> /dev/null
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

# A conversation that is resumed at once lets its last SessionEnd finish.
if [ "$event" = start ] || [ "$event" = prompt ]; then
    waited=0
    while [ -d "$state/ending" ] && [ $((waited += 1)) -le 200 ]; do sleep 0.1; done
    [ $waited = 0 ] || rmdir "$state/ending" 2> /dev/null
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

# A message comes a few lines at a time, and a key may span them. So nothing is shown until the last has come.
if [ "$event" = display ]; then
    field message_id
    case $value in '' | *[!A-Za-z0-9_-]*) value=unnamed ;; esac
    held=$state/held/$value
    bare_field index
    keep "$value.piece" "$input"
    bare_field final
    [ "$value" = true ] || { display ''; exit 0; }
fi

# The mark ends the lesson even if Python never does. Claude Code gives "other" after `claude -p`, which may be resumed.
if [ "$event" = end ]; then
    field reason
    [ "$value" = other ] || : > "$state/left"
fi

patience=20 # seconds for the check of a message, well within the hook's timeout

# `yat install` writes this file, which names its Python and its home.
python=$harness/../.venv/bin/python
[ -r "$harness/hooks/installed.sh" ] && . "$harness/hooks/installed.sh"
if [ -x "$python" ]; then
    set -- "$python" -P -m yat
else
    set -- yat
    if ! command -v yat > /dev/null; then
        [ "$event" = end ] && exit 0
        sleep 1 # lets a copy that has a yat claim the event
    fi
fi

[ "$event" = start ] || claim "$(printf %s "$input" | cksum | tr ' ' -)" || exit 0

# Claude Code gives SessionEnd 1.5 s, so the work goes on in a process that outlives it and its terminal.
if [ "$event" = end ]; then
    mkdir "$state/ending" 2> /dev/null
    trap '' HUP
    printf %s "$input" | $(command -v setsid > /dev/null && echo setsid) \
        sh -c '"$@" hook; rmdir "$0"' "$state/ending" "$@" > /dev/null 2>&1 &
    exit 0
fi

# Claude Code shows the model's own words if this hook fails or times out, so it must answer whatever Python does.
if [ "$event" = display ]; then
    output=$(in_time "$@" hook)
    case $output in
    '{'*'"displayContent":'*'}') keep outcome checked && printf '%s\n' "$output" && exit 0 ;;
    esac
    keep outcome unchecked
    display '(yat could not check this reply, so it is not shown. Ask again, or leave the lesson with /clear.)'
    exit 0
fi

if output=$(printf %s "$input" | "$@" hook); then
    printf '%s\n' "$output"
else
    echo '{"systemMessage": "yat could not run, so nothing was recorded or checked. Run `yat install` again, or `make run` in a checkout."}'
fi
exit 0
