#!/bin/sh
# One test of the tiny suite. $TINY_FAILS names one that fails, $TINY_FLAKY one that fails once,
# $TINY_ABORTS one that aborts, and $TINY_HANGS one that does not end.
echo "$1 on GPU ${CUDA_VISIBLE_DEVICES:-none} with $(cat "$OCL_ICD_VENDORS"*.icd)" >>"$HOME/tests-run"
[ "$1" = "${TINY_HANGS:-}" ] && exec sleep 600
[ "$1" = skipped ] && exit 77
[ "$1" = "${TINY_FAILS:-}" ] && echo "ERROR: 2 + 2 gave 5" && exit 1
[ "$1" = "${TINY_FLAKY:-}" ] && mkdir "$HOME/flaked" && exit 1
[ "$1" = "${TINY_ABORTS:-}" ] && kill -ABRT $$
exit 0
