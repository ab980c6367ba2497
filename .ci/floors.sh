#!/usr/bin/env bash
# Holds the figures of docs/figures.md that come from the measuring set. The argument is its scoring program.
set -euo pipefail
score=$1
films=('exact>=100' 'illegal_called>=100' 'throws_called>=100' 'false_alarms<=0' 'questions<=2')

"$score" legal --need 'right>=100'
"$score" matches --need 'right>=100'
"$score" boards --need 'points>=99' 'exact>=85' 'silent<=4' 'doubted<=35' 'dice_right>=92' 'dice_phantom<=8' 'dice_called_tilted<=4'
"$score" boards --no-corners --need 'points>=97' 'overhead_exact>=80'
"$score" dice --need 'dice_right>=97' 'dice_misread<=1.5' 'dice_phantom<=1'
"$score" throws --need 'valid_accepted>=97' 'valid_rejected<=0' 'bad_rejected>=97' 'bad_accepted<=0' 'slight_rejected>=70' \
    'named>=85' 'dice_right>=99' 'exact>=97'
"$score" films --need "${films[@]}"
"$score" films --no-corners --need "${films[@]}"
