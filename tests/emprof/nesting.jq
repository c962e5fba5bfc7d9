# Counts the pairs of slices in a trace that overlap on one track without one holding the other.
[.traceEvents[] | select(.ph == "X")
 | {tid, start: (.ts * 1000 | round), stop: ((.ts * 1000 | round) + (.dur * 1000 | round))}]
| [group_by(.tid)[] | .[] as $a | .[]
   | select($a.start < .start and .start < $a.stop and $a.stop < .stop)]
| length
