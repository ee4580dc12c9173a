# Installed by `ctx hook install`. Delete this line to keep your own changes.
# Cline runs this after each tool. It gives a session its context back, and is otherwise silent.
$PROGRAM = 'ctx'
try { & $PROGRAM hook run cline } catch { }
exit 0
