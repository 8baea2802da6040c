#!/bin/sh
# Stands in for each command that would install or download something, under that command's name. It only looks
# whether the machine has what is asked for, and adds what it lacks to the file that GRADE_LACKS names.
here=${0%/*}
name=${0##*/}

lacks() {
    printf '%s\n' "$1" >>"$GRADE_LACKS"
}

has() {
    for tool; do
        command -v "$tool" >/dev/null || return 1
    done
}

run_real() {
    real=$(PATH=${PATH#*"$here":} && command -v "$name") && exec "$real" "$@"
    lacks "the command \`$name\`"
    exit 127
}

# A package counts as installed if what it is for is here, since its name differs between systems and versions.
has_package() {
    dpkg-query --show --showformat '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' && return
    case $1 in
        apt-transport-https | ca-certificates* | dirmngr | gnupg* | software-properties-common | tzdata | dos2unix) ;;
        *jdk*) has javac ;;
        *jre*) has java ;;
        build-essential) has gcc g++ make ;;
        nodejs) has node ;;
        mono-devel | mono-complete) has mcs mono ;;
        python3*-pip | python3*-dev | python3*-venv | python3*-distutils | python3.*) has python3 ;;
        python3-*) python3 -c "import $(printf %s "${1#python3-}" | tr - _)" 2>/dev/null ;;
        *) has "$1" ;;
    esac
}

case $name in
    grade-lacks) lacks "$1" ;;
    sudo)
        while [ "${1#-}" != "$1" ]; do shift; done
        exec env "$@"
        ;;
    apt | apt-get)
        installs='' is_value=''
        for word; do
            case $is_value$word in
                -o | -t) is_value=value ;;
                value*) is_value= ;;
                -*) ;;
                install) installs=yes ;;
                *) [ -z "$installs" ] || has_package "${word%%=*}" || lacks "the package $word" ;;
            esac
        done
        ;;
    python)
        has python3 || lacks 'the command `python3`'
        exec python3 "$@"
        ;;
    pip | pip3)
        has python3 || lacks 'the command `python3`'
        exec python3 "$here/pip.py" "$@"
        ;;
    npm)
        has node || lacks 'the command `node`'
        case $1 in
            install | i | ci | add) exec node "$here/npm.cjs" "$@" ;;
        esac
        run_real --offline --no-update-notifier "$@"
        ;;
    npx)
        while [ "${1#-}" != "$1" ]; do shift; done
        [ $# -gt 0 ] || exit 0
        PATH=$PWD/node_modules/.bin:$PATH
        has "$1" || lacks "the command \`$1\`"
        exec "$@"
        ;;
    curl | wget | mvn | gradle)
        case $name$* in
            curl*localhost* | curl*127.0.0.1* | wget*localhost* | wget*127.0.0.1*) run_real "$@" ;;
        esac
        lacks "a network, for \`$name\`"
        exit 1
        ;;
esac
