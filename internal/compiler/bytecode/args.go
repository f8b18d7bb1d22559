package bytecode

// The arguments of BinaryOp.
const (
	NbAdd = iota
	NbAnd
	NbFloorDivide
	NbLshift
	NbMatrixMultiply
	NbMultiply
	NbRemainder
	NbOr
	NbPower
	NbRshift
	NbSubtract
	NbTrueDivide
	NbXor
	NbInplaceAdd
	NbInplaceAnd
	NbInplaceFloorDivide
	NbInplaceLshift
	NbInplaceMatrixMultiply
	NbInplaceMultiply
	NbInplaceRemainder
	NbInplaceOr
	NbInplacePower
	NbInplaceRshift
	NbInplaceSubtract
	NbInplaceTrueDivide
	NbInplaceXor
	NbSubscr

	// NbInplace is the distance from an operator to its in-place form.
	NbInplace = NbInplaceAdd - NbAdd
)

// The comparisons of CompareOp, whose argument is comparison<<CmpShift, plus CmpToBool if the
// result is converted to bool, plus four low bits that list the outcomes for which it is true.
const (
	CmpLt = iota
	CmpLe
	CmpEq
	CmpNe
	CmpGt
	CmpGe

	CmpShift  = 5
	CmpToBool = 16
)

// The arguments of CallIntrinsic1.
const (
	IntrinsicPrint = iota + 1
	IntrinsicImportStar
	IntrinsicStopIterationError
	IntrinsicAsyncGenWrap
	IntrinsicUnaryPositive
	IntrinsicListToTuple
	IntrinsicTypeVar
	IntrinsicParamSpec
	IntrinsicTypeVarTuple
	IntrinsicSubscriptGeneric
	IntrinsicTypeAlias
)

// The arguments of CallIntrinsic2.
const (
	IntrinsicPrepReraiseStar = iota + 1
	IntrinsicTypeVarWithBound
	IntrinsicTypeVarWithConstraints
	IntrinsicSetFunctionTypeParams
	IntrinsicSetTypeParamDefault
)

// The arguments of LoadSpecial.
const (
	SpecialEnter = iota
	SpecialExit
	SpecialAenter
	SpecialAexit
)

// The arguments of LoadCommonConstant.
const (
	CommonAssertionError = iota
	CommonNotImplementedError
	CommonTuple
	CommonAll
	CommonAny
)

// The arguments of SetFunctionAttribute.
const (
	FunctionDefaults = 1 << iota
	FunctionKwDefaults
	FunctionAnnotations
	FunctionClosure
	FunctionAnnotate
)

// The arguments of Resume.
const (
	ResumeAtStart = iota
	ResumeAfterYield
	ResumeAfterYieldFrom
	ResumeAfterAwait

	ResumeWhereMask = 3
	// ResumeDepth1 is added when no handler but the generator's own encloses the yield.
	ResumeDepth1 = 4
)

// The arguments of ConvertValue. BuildInterpolation holds one in its argument's bits 2 and up.
const (
	ConvertStr = iota + 1
	ConvertRepr
	ConvertASCII
)

// The arguments of GetAwaitable, which say where the value came from.
const (
	AwaitExpression = iota
	AwaitAenter
	AwaitAexit
)
