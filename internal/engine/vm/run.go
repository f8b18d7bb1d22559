package vm

import (
	"github.com/subpy/subpy/internal/algo/arith"
	"github.com/subpy/subpy/internal/engine/object"
	"github.com/subpy/subpy/internal/engine/vm/lower"
)

// run is the evaluation loop. It runs f, which is the innermost frame, from its instruction in
// hand, or first raises thrown there, until f returns or yields. Calls of Python functions stay in the loop.
//
// Each case handles its common operands in place and leaves the rest to a function. A case ends
// in one of these ways:
//
//	falling out of the switch   go on at the instruction after pc
//	goto jump                   jump by C; the shared label keeps Go from using a conditional move, which is slower
//	goto moved                  check err, then go on at the instruction in hand of callee, the innermost frame
//	goto produced               check err, then store result in register A
//	goto called                 as produced, unless callee is a new frame to run
//	goto decided                check err, then jump if truth
//	goto checked                check err
//	goto returned               return result from f
//	goto failed                 raise err
//
// A case that calls a function must end with one of the last seven, and not use f, regs or pc after the call. Those are then
// read from the stack again. Tracing may have moved pc, and Go would otherwise save all three at every instruction.
func (s *stack) run(t *object.Thread, f *Frame, thrown *object.Exception) (object.Value, error) {
	if thrown != nil {
		var err error
		if f, err = s.unwind(t, thrown); f == nil {
			return object.Null, err
		}
	}
	for pc, regs := f.pc(), f.base(); ; pc = next(pc) {
		// These are declared here so that none is carried round the loop.
		var (
			result object.Value
			args   []object.Value
			callee *Frame
			truth  bool
			err    error
		)
		f.setPC(pc)
		switch pc.Op {
		case lower.Move:
			*regs.at(pc.A) = *regs.at(pc.B)
		case lower.MovePair:
			*regs.at(pc.A) = *regs.at(pc.B)
			*regs.at(int32(pc.N)) = *regs.at(pc.C)
		case lower.LoadConst:
			*regs.at(pc.A) = f.code.constant(pc.B)
		case lower.LoadInt:
			*regs.at(pc.A) = object.Int(pc.B)
		case lower.LoadNull:
			*regs.at(pc.A) = object.Value{}
		case lower.Drop:
			old := *regs.at(pc.A)
			if *regs.at(pc.A) = (object.Value{}); pc.X != 0 {
				*regs.at(pc.A) = object.None
			}
			if f.mayEnd(old) {
				f.drop(t, old)
				goto checked
			}
		case lower.Swap:
			a, b := regs.at(pc.A), regs.at(pc.B)
			*a, *b = *b, *a
		case lower.CheckBound:
			if regs.at(pc.B).IsNull() {
				err = f.unbound(t, int(pc.B/lower.RegisterSize))
				goto failed
			}

		case lower.LoadName:
			if f.namespace != f.fn.Globals.Value() {
				result, err = f.loadName(t, site{f.code, pc.C}.name())
				goto produced
			}
			fallthrough
		case lower.LoadGlobal:
			c := f.code.cache(pc.C)
			if !f.fn.Globals.HasStamp(^c.guard) || c.builtinsStamp() != 0 && !f.fn.builtinDict.HasStamp(c.builtinsStamp()) {
				result, err = f.loadGlobal(t, site{f.code, pc.C})
				goto produced
			}
			*regs.at(pc.A) = *c.ref.slot()
		case lower.StoreName:
			if f.namespace != f.fn.Globals.Value() {
				err = f.storeName(t, site{f.code, pc.C}, *regs.at(pc.B))
				goto checked
			}
			fallthrough
		case lower.StoreGlobal:
			c := f.code.cache(pc.C)
			if !f.fn.Globals.HasStamp(^c.guard) || c.builtinsStamp() != 0 || c.ref.slot().EndsVisibly() {
				err = f.storeGlobal(t, site{f.code, pc.C}, *regs.at(pc.B), pc.Op == lower.StoreName)
				goto checked
			}
			*c.ref.slot() = *regs.at(pc.B)
		case lower.LoadDeref:
			cell := cellIn(*regs.at(pc.B))
			if cell == nil || cell.Contents.IsNull() {
				err = f.unbound(t, int(pc.B/lower.RegisterSize))
				goto failed
			}
			*regs.at(pc.A) = cell.Contents
		case lower.StoreDeref:
			cell := cellIn(*regs.at(pc.A))
			if cell == nil {
				err = f.unbound(t, int(pc.A/lower.RegisterSize))
				goto failed
			}
			cell.Contents = *regs.at(pc.B)
		case lower.MakeCell:
			result = t.NewCell(*regs.at(pc.A)).Value()
			goto produced
		case lower.CopyFreeVars:
			closure := f.fn.Closure
			if closure == nil || len(closure.Items) != f.code.FreeCount() {
				err = badOperand(t, "a closure", f.fn.Value())
				goto failed
			}
			fillLocals(regs.window(pc.A, len(closure.Items)), closure.Items)

		case lower.LoadAttr:
			v, c := *regs.at(pc.B), f.code.cache(pc.C)
			if c.guard == guardOf(v.Type(), inSlot) && c.ref.shape() == v.Attrs().Shape() {
				if attr := *v.Attrs().Slot(c.index()); !attr.IsNull() {
					*regs.at(pc.A) = attr
					break
				}
			}
			result, callee, err = s.loadAttr(t, site{f.code, pc.C}, v)
			goto called
		case lower.LoadMethod:
			v, c := *regs.at(pc.B), f.code.cache(pc.C)
			if kind := c.guard ^ guardOf(v.Type(), 0); kind != uint64(isBareMethod) && (kind != uint64(isMethod) || c.ref.shape() != v.Attrs().Shape()) {
				err = s.loadMethod(t, site{f.code, pc.C}, v, regs.window(pc.A, 2))
				goto checked
			}
			*regs.at(pc.A), *regs.at(pc.A + lower.RegisterSize) = c.value, v
		case lower.StoreAttr:
			v, c := *regs.at(pc.B), f.code.cache(pc.C)
			kind := c.guard ^ guardOf(v.Type(), 0)
			if kind == uint64(inSlot) && c.ref.shape() == v.Attrs().Shape() {
				*v.Attrs().Slot(c.index()) = *regs.at(pc.A)
				break
			}
			if kind == uint64(extendsShape) && c.ref.shape().Parent() == v.Attrs().Shape() && v.TryAppendAttr(c.ref.shape(), c.index(), *regs.at(pc.A)) {
				break
			}
			err = s.storeAttr(t, site{f.code, pc.C}, v, *regs.at(pc.A))
			goto checked

		case lower.Add:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := arith.Add(a.SmallInt(), b.SmallInt()); ok {
					*regs.at(pc.A) = object.Int(n)
					break
				}
			} else if a.IsUnboxedFloat() && b.IsUnboxedFloat() {
				if x := a.UnboxedFloat() + b.UnboxedFloat(); isOrdered(x) {
					*regs.at(pc.A) = object.OrderedFloat(x)
					break
				}
			}
			result, err = binary(t, pc.X, a, b)
			goto produced
		case lower.Sub:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if a.IsSmallInt() && b.IsSmallInt() {
				if n, ok := arith.Sub(a.SmallInt(), b.SmallInt()); ok {
					*regs.at(pc.A) = object.Int(n)
					break
				}
			} else if a.IsUnboxedFloat() && b.IsUnboxedFloat() {
				if x := a.UnboxedFloat() - b.UnboxedFloat(); isOrdered(x) {
					*regs.at(pc.A) = object.OrderedFloat(x)
					break
				}
			}
			result, err = binary(t, pc.X, a, b)
			goto produced
		case lower.Mul:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if a.IsUnboxedFloat() && b.IsUnboxedFloat() {
				if x := a.UnboxedFloat() * b.UnboxedFloat(); isOrdered(x) {
					*regs.at(pc.A) = object.OrderedFloat(x)
					break
				}
			} else if a.IsSmallInt() && b.IsSmallInt() && isHalfWord(a.SmallInt()) && isHalfWord(b.SmallInt()) {
				*regs.at(pc.A) = object.Int(a.SmallInt() * b.SmallInt())
				break
			}
			result, err = binary(t, pc.X, a, b)
			goto produced
		case lower.TrueDiv:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if a.IsUnboxedFloat() && b.IsUnboxedFloat() && b.UnboxedFloat() != 0 {
				if x := a.UnboxedFloat() / b.UnboxedFloat(); isOrdered(x) {
					*regs.at(pc.A) = object.OrderedFloat(x)
					break
				}
			}
			result, err = binary(t, pc.X, a, b)
			goto produced
		case lower.FloorDiv:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if !a.IsSmallInt() || !b.IsSmallInt() || b.SmallInt() <= 0 {
				result, err = binary(t, pc.X, a, b)
				goto produced
			}
			*regs.at(pc.A) = object.Int(floorDivPositive(a.SmallInt(), b.SmallInt()))
		case lower.Mod:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if !a.IsSmallInt() || !b.IsSmallInt() || b.SmallInt() <= 0 {
				result, err = binary(t, pc.X, a, b)
				goto produced
			}
			*regs.at(pc.A) = object.Int(modPositive(a.SmallInt(), b.SmallInt()))
		case lower.And:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if !a.IsSmallInt() || !b.IsSmallInt() {
				result, err = binary(t, pc.X, a, b)
				goto produced
			}
			*regs.at(pc.A) = object.Int(a.SmallInt() & b.SmallInt())
		case lower.Or:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if !a.IsSmallInt() || !b.IsSmallInt() {
				result, err = binary(t, pc.X, a, b)
				goto produced
			}
			*regs.at(pc.A) = object.Int(a.SmallInt() | b.SmallInt())
		case lower.Xor:
			a, b := *regs.at(pc.B), *regs.at(pc.C)
			if !a.IsSmallInt() || !b.IsSmallInt() {
				result, err = binary(t, pc.X, a, b)
				goto produced
			}
			*regs.at(pc.A) = object.Int(a.SmallInt() ^ b.SmallInt())
		case lower.Binary:
			result, err = binary(t, pc.X, *regs.at(pc.B), *regs.at(pc.C))
			goto produced

		case lower.AddInt:
			a := *regs.at(pc.B)
			if n, ok := arith.Add(a.SmallInt(), int64(pc.C)); ok && a.IsSmallInt() {
				*regs.at(pc.A) = object.Int(n)
				break
			}
			goto withNumber
		case lower.SubInt:
			a := *regs.at(pc.B)
			if n, ok := arith.Sub(a.SmallInt(), int64(pc.C)); ok && a.IsSmallInt() {
				*regs.at(pc.A) = object.Int(n)
				break
			}
			goto withNumber
		case lower.MulInt:
			a := *regs.at(pc.B)
			if !a.IsSmallInt() || !isHalfWord(a.SmallInt()) {
				goto withNumber
			}
			*regs.at(pc.A) = object.Int(a.SmallInt() * int64(pc.C))
		case lower.FloorDivInt:
			a := *regs.at(pc.B)
			if !a.IsSmallInt() {
				goto withNumber
			}
			*regs.at(pc.A) = object.Int(floorDivPositive(a.SmallInt(), int64(pc.C)))
		case lower.ModInt:
			a := *regs.at(pc.B)
			if !a.IsSmallInt() {
				goto withNumber
			}
			*regs.at(pc.A) = object.Int(modPositive(a.SmallInt(), int64(pc.C)))
		case lower.AndInt:
			a := *regs.at(pc.B)
			if !a.IsSmallInt() {
				goto withNumber
			}
			*regs.at(pc.A) = object.Int(a.SmallInt() & int64(pc.C))
		case lower.RShiftInt:
			a := *regs.at(pc.B)
			if !a.IsSmallInt() {
				goto withNumber
			}
			*regs.at(pc.A) = object.Int(a.SmallInt() >> (pc.C & 63))
		case lower.Negate:
			result, err = negate(t, *regs.at(pc.B))
			goto produced

		case lower.GetItem:
			v, key := *regs.at(pc.B), *regs.at(pc.C)
			if items, _ := v.ExactItems(); key.IsSmallInt() && uint64(key.SmallInt()) < uint64(len(items)) {
				*regs.at(pc.A) = items[key.SmallInt()]
				break
			}
			result, callee, err = s.getItem(t, v, key)
			goto called
		case lower.GetItemInt:
			v := *regs.at(pc.B)
			if items, _ := v.ExactItems(); uint(pc.C) < uint(len(items)) {
				*regs.at(pc.A) = items[pc.C]
				break
			}
			result, callee, err = s.getItem(t, v, object.Int(pc.C))
			goto called
		case lower.SetItem:
			v, key := *regs.at(pc.B), *regs.at(pc.C)
			if v.Is(object.ListType) && key.IsSmallInt() {
				if items := object.Unchecked[object.List](v).Items; uint64(key.SmallInt()) < uint64(len(items)) {
					items[key.SmallInt()] = *regs.at(pc.A)
					break
				}
			}
			err = setItem(t, v, key, *regs.at(pc.A))
			goto checked
		case lower.BuildTuple:
			if pc.X != 0 && f.callsIsInstance(t, next(pc)) {
				result, err = f.testInstance(t, regs.window(pc.B, int(pc.C)))
				goto produced
			}
			result = t.Pack(regs.window(pc.B, int(pc.C))...)
			goto produced
		case lower.BuildList:
			result = t.NewListCopy(regs.window(pc.B, int(pc.C))).Value()
			goto produced
		case lower.BuildFor:
			result = containerFor(t, *regs.at(pc.B), pc.X != 0)
			goto produced
		case lower.ListAppend:
			v := *regs.at(pc.B)
			if !v.Is(object.ListType) || !object.Unchecked[object.List](v).TryAppend(*regs.at(pc.C)) {
				err = addToList(t, v, *regs.at(pc.C))
				goto checked
			}
		case lower.DictAdd:
			err = addToDict(t, *regs.at(pc.B), *regs.at(pc.C), *regs.at(pc.A))
			goto checked
		case lower.SetAdd:
			err = addToSet(t, *regs.at(pc.B), *regs.at(pc.C))
			goto checked
		case lower.GetSlice:
			result, err = s.getSlice(t, *regs.at(pc.B), regs.window(pc.C, int(pc.N)))
			goto produced
		case lower.Format:
			v := *regs.at(pc.B)
			if !v.Is(object.StrType) {
				result, err = valueOf(t.Format(v, object.EmptyStr))
				goto produced
			}
			*regs.at(pc.A) = v
		case lower.BuildString:
			result, err = valueOf(t.JoinStrs(regs.window(pc.B, int(pc.C))))
			goto produced
		case lower.Unpack:
			v := *regs.at(pc.B)
			items, ok := v.ExactItems()
			if !ok || len(items) != int(pc.C) {
				err = unpack(t, v, regs.window(pc.A, int(pc.C)), -1)
				goto checked
			}
			for i, item := range items {
				*regs.at(pc.A + int32(len(items)-1-i)*lower.RegisterSize) = item
			}

		case lower.Compare:
			result, err = compare(t, pc, *regs.at(pc.B), *regs.at(pc.C))
			goto produced
		case lower.Is:
			*regs.at(pc.A) = object.Bool((*regs.at(pc.B) == *regs.at(pc.C)) == (pc.X == 0))
		case lower.Contains:
			result, err = contains(t, *regs.at(pc.C), *regs.at(pc.B), pc.X == 0)
			goto produced
		case lower.ToBool:
			v := *regs.at(pc.B)
			if !v.IsBool() {
				truth, err = hasTruth(t, v, pc.X == 0)
				result = object.Bool(truth)
				goto produced
			}
			*regs.at(pc.A) = object.Bool((v.SmallInt() != 0) == (pc.X == 0))

		case lower.Jump:
			pc = beforeTarget(pc)
		case lower.JumpIfTruth:
			v := *regs.at(pc.A)
			if !v.IsBool() && !v.IsSmallInt() && !v.IsNone() {
				truth, err = hasTruth(t, v, pc.X != 0)
				goto decided
			}
			if (v.SmallInt() != 0) == (pc.X != 0) {
				goto jump
			}
		case lower.JumpIfNone:
			if regs.at(pc.A).IsNone() == (pc.X != 0) {
				goto jump
			}
		case lower.JumpIfIs:
			if (*regs.at(pc.A) == *regs.at(pc.B)) == (pc.X != 0) {
				goto jump
			}
		case lower.JumpIfCompare:
			if a, b := *regs.at(pc.A), *regs.at(pc.B); a.IsSmallInt() && b.IsSmallInt() {
				truth = pc.N&outcome(a.SmallInt(), b.SmallInt()) != 0
			} else if a.IsUnboxedFloat() && b.IsUnboxedFloat() {
				truth = pc.N&outcome(a.UnboxedFloat(), b.UnboxedFloat()) != 0
			} else {
				truth, err = isTaken(t, pc, a, b)
				goto decided
			}
			if truth {
				goto jump
			}
		case lower.JumpIfCompareTo:
			a := *regs.at(pc.A)
			if !a.IsSmallInt() {
				truth, err = isTaken(t, pc, a, object.Int(pc.B))
				goto decided
			}
			if pc.N&outcome(a.SmallInt(), int64(pc.B)) != 0 {
				goto jump
			}

		case lower.Resume:
			if t.Turn.Tripped() {
				err = t.Sched.Checkpoint()
				goto checked
			}
		case lower.Loop, lower.LoopQuietly:
			if t.Turn.Tripped() {
				truth, err = true, checkLoop(t, pc)
				goto decided
			}
			pc = beforeTarget(pc)
		case lower.LoopForIter:
			if t.Turn.Tripped() {
				truth, err = true, t.Sched.Checkpoint()
				goto decided
			}
			pc = advance(pc, pc.C)
			f.setPC(pc)
			fallthrough
		case lower.ForIter:
			iterator := *regs.at(pc.B)
			if iterator.IsSmallInt() && pc.X != 0 {
				c := counter(iterator.SmallInt())
				if c.remaining() == 0 {
					goto jump
				}
				regs.at(pc.B).SetCursor(int(c.advance()))
				*regs.at(pc.A) = object.Int(c.item())
			} else if items, ok := iterator.ExactItems(); ok && pc.X != 0 {
				i := iterator.Cursor()
				if uint(i) >= uint(len(items)) {
					goto jump
				}
				regs.at(pc.B).SetCursor(i + 1)
				*regs.at(pc.A) = items[i]
			} else if iterator.Is(object.ListIteratorType) && object.Unchecked[object.ListIterator](iterator).HasNext() {
				it := object.Unchecked[object.ListIterator](iterator)
				*regs.at(pc.A) = it.List.Items[it.Index]
				it.Index++
			} else if iterator.Is(object.RangeIteratorType) && object.Unchecked[object.RangeIterator](iterator).Remaining > 0 {
				r := object.Unchecked[object.RangeIterator](iterator)
				*regs.at(pc.A) = object.Int(r.Next)
				r.Next += r.Step
				r.Remaining--
			} else {
				callee, err = s.step(t, f, pc)
				goto moved
			}
		case lower.GetIter:
			v := *regs.at(pc.B)
			if pc.X == 0 || !isOwnCursor(v) {
				result, err = t.Iter(v)
				goto produced
			}
			*regs.at(pc.A) = v
		case lower.GetAwaitable:
			v := *regs.at(pc.B)
			if !v.Is(CoroutineType) || object.Unchecked[resumable](v).status != created {
				result, err = awaitOperand(t, v, int(pc.C))
				goto produced
			}
			*regs.at(pc.A) = v

		case lower.Call:
			args = regs.window(pc.C, int(pc.N))
			goto call
		case lower.CallMethod:
			if args = regs.window(pc.C-lower.RegisterSize, int(pc.N)+1); args[0].IsNull() {
				args = regs.window(pc.C, int(pc.N))
			}
			goto call
		case lower.CallKeywords:
			result, callee, err = s.callKeywords(t, *regs.at(pc.B), regs.window(pc.C-lower.RegisterSize, int(pc.N)+2))
			goto called
		case lower.CallUnpacked:
			result, callee, err = s.callUnpacked(t, *regs.at(pc.B), *regs.at(pc.C), *regs.at(pc.C + lower.RegisterSize))
			goto called
		case lower.Return:
			result = *regs.at(pc.B)
			goto returned
		case lower.ReturnConst:
			result = f.code.constant(pc.B)
			goto returned
		case lower.ReturnTuple:
			items := regs.window(pc.B, int(pc.C))
			if f.state == 0 {
				if caller := s.frames[s.depth-2]; unpacksResult(caller.pc(), len(items)) {
					s.depth--
					f, regs, pc = caller, caller.base(), next(caller.pc())
					storeReversed(regs.window(pc.A, len(items)), items)
					break
				}
			}
			result = t.Pack(items...)
			goto returned
		case lower.ReturnGenerator:
			if result, err = f.becomeGenerator(t); err != nil {
				goto failed
			}
			if result.Is(CoroutineType) && s.innermost().state == 0 && s.discardsResult() {
				s.depth--
				t.End(result)
				goto produced
			}
			goto returned
		case lower.Yield:
			if f.generator == nil {
				err = badOperand(t, "a generator", f.fn.Value())
				goto failed
			}
			f.generator.status = suspended
			result = *regs.at(pc.B)
			if s.depth--; f.state&calledFromGo != 0 {
				return result, nil
			}
			if s.endResume(t, f.generator); s.innermost().pc().Op == lower.Send {
				s.passUp(t)
			}
			goto produced
		case lower.Send:
			callee, err = s.delegate(t, f, pc)
			goto moved
		case lower.Reraise:
			err = reraise(t, *regs.at(pc.B))
			goto failed
		case lower.Stack:
			err = f.runOnStack(t, pc)
			goto checked
		case lower.Probe:
			callee, err = f, s.runProbe(t, f, pc)
			goto moved
		}
		continue

	jump:
		pc = beforeTarget(pc)
		continue

	call:
		switch v := *regs.at(pc.B); v.Type() {
		case FunctionType:
			// This is stack.enter for the usual call, which needs no binding and finds a frame ready.
			fn := object.Unchecked[Function](v)
			if code := fn.Code; len(args) == int(code.plainArity) && s.depth < len(s.frames) && s.depth < s.quickDepth {
				if spare := s.frames[s.depth]; len(spare.regs) >= code.registers && !t.Turn.Tripped() {
					f, pc = spare, previous(code.start)
					f.fn, f.code, regs = fn, code, f.base()
					fillLocals(regs.window(0, code.locals), args)
					s.depth++
					continue
				}
			}
		case object.BuiltinType:
			builtin := object.Unchecked[object.Builtin](v)
			result, err = builtin.Def.Call(t, builtin.Self, args, nil)
			goto produced
		case object.MethodDescriptorType:
			if method := object.Unchecked[object.MethodDescriptor](v); len(args) > 0 && args[0].Is(method.Owner) {
				result, err = method.Def.Call(t, args[0], args[1:], nil)
				goto produced
			}
		case object.TypeType:
			if v == object.RangeType.Value() && loopsOverResult(pc) {
				callee, err = s.startCounting(t, f, pc, args)
				goto moved
			}
		}
		result, callee, err = s.call(t, *regs.at(pc.B), args, nil)
	called:
		if callee != nil {
			goto moved
		}
	produced:
		if t.Turn.Tripped() && err == nil {
			result, err = t.Interp.Collector.Produced(t, result)
		}
		if err != nil {
			goto failed
		}
		f = s.innermost()
		pc, regs = f.pc(), f.base()
		*regs.at(pc.A) = result
		continue

	withNumber:
		result, err = binary(t, pc.X, *regs.at(pc.B), object.Int(pc.C))
		goto produced

	returned:
		if f = s.innermost(); f.state == 0 {
			s.depth--
		} else if f.state&calledFromGo != 0 {
			s.leave(t, f)
			return result, nil
		} else if f.state&resumedByLoop != 0 {
			callee = s.finishInline(t, f, result)
			goto moved
		} else {
			result, err = s.returnInline(t, f, result)
		}
		goto produced

	decided:
		if err == nil && truth {
			f = s.innermost()
			pc, regs = f.pc(), f.base()
			goto jump
		}
	checked:
		if err == nil {
			f = s.innermost()
			pc, regs = f.pc(), f.base()
			continue
		}
	failed:
		if callee, err = s.unwind(t, err); callee == nil {
			return object.Null, err
		}
	moved:
		if err != nil {
			goto failed
		}
		f = callee
		pc, regs = previous(f.pc()), f.base()
	}
}
