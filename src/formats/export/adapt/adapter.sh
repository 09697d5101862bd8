#!/bin/sh
# Calls the program beside this script with the arguments that it expects, and rewords its verdict.
here=$(dirname "$0")
last=
group=
for word; do
    [ "$last" = --group ] && group=$word
    last=$word
done

# The shell lets go of its output, so that a solution sees an interactor close its own.
start() {
    exec 3<&0
    "$@" <&3 &
    exec >/dev/null
    wait $!
}

# SETTINGS

if [ "$role" = validator ]; then
    call
    case $?-$protocol in 0-testlib | 0-either | 42-kattis | 42-either) exit 42 ;; *) exit 43 ;; esac
fi

folder=${3%/}/
call "$1" "$2" "$folder"
status=$?
points=$max_points
if [ -f "${folder}score_multiplier.txt" ]; then
    points=$(cat "${folder}score_multiplier.txt") max_points=1
elif [ -f "${folder}score.txt" ]; then
    points=$(cat "${folder}score.txt")
fi
rm -f "${folder}score_multiplier.txt" "${folder}score.txt"
[ $status = 42 ] || exit $status

# The last flag is what the case is worth, or says that it has no score of its own.
echo "$points" | LC_ALL=C FOLDER=$folder awk -v most="$max_points" -v judge="$judge" -v last="$last" '{
    if ($1 !~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/) exit 3
    share = most == 0 ? 1 : $1 / most
    if (share > 1 - 1e-6 && share < 1 + 1e-6) share = 1
    if (share < 0 || share > 1) exit 3
    if (judge == "kattis" || share == 0 || last == "pass-fail") exit share == 1 ? 42 : 43
    if (judge == "kattis_score") printf "%.12g", share * last > (ENVIRON["FOLDER"] "score.txt")
    else printf "%.12g", share > (ENVIRON["FOLDER"] "score_multiplier.txt")
    exit 42
}'
