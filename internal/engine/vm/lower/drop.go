package lower

// The places where code lets go of a value that may be the last reference to a file or a generator.

// lastCall returns the last instruction, if it is a call whose result is on top and has not been used.
func (l *lowerer) lastCall() *Instr {
	if !l.isFresh() {
		return nil
	}
	if last := &l.program.Instrs[l.lastResult-1]; last.Op >= Call && last.Op <= CallUnpacked {
		return last
	}
	return nil
}

func (l *lowerer) isFresh() bool {
	n := len(l.program.Instrs)
	return n > l.blockStart && l.lastResult == n && l.stack[l.top(1)].kind == inSlot && l.program.Instrs[n-1].A == l.slot(l.top(1))
}

// discard translates POP_TOP, which is also how break and return leave a loop. The result of an
// expression statement gets no Drop, since there are so many of them.
func (l *lowerer) discard() {
	if call := l.lastCall(); call != nil {
		call.X = 1
	}
	isReal := l.stack[l.top(1)].kind == inSlot && !l.isFresh()
	l.replace(1, 0)
	if l.lastResult = 0; isReal {
		l.emit(Instr{Op: Drop, A: l.slot(len(l.stack))})
	}
}

// dropLocal translates del, and with toNone the assignment of None.
func (l *lowerer) dropLocal(local int, toNone uint8) {
	l.realizeCopies(register(local), register(local), len(l.stack))
	l.emit(Instr{Op: Drop, X: toNone, A: register(local)})
}

// usesTemporaryFile reports whether loading a method of the value on top may be as in open(path).read(), and notes that.
func (l *lowerer) usesTemporaryFile(method string) bool {
	switch method {
	case "read", "readline", "readlines", "write", "writelines":
		if l.lastCall() != nil {
			l.temporaries = append(l.temporaries, l.top(1))
			return true
		}
	}
	return false
}

// dropTemporaryFile follows a call, whose result has taken the place of its method. The object is still in the slot above.
func (l *lowerer) dropTemporaryFile(isMethod bool) {
	for n := len(l.temporaries); n > 0 && l.temporaries[n-1] >= l.top(1); n-- {
		if isMethod && l.temporaries[n-1] == l.top(1) {
			if l.at++; l.exits != nil { // a frame that starts to be traced during the call goes on without the Drop
				l.noteExit()
			}
			l.at--
			l.emit(Instr{Op: Drop, A: l.slot(len(l.stack))})
		}
		l.temporaries = l.temporaries[:n-1]
	}
}
