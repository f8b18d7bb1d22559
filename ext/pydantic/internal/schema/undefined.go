package schema

import "github.com/subpy/subpy/internal/engine/object"

//py:type pydantic_core._pydantic_core.PydanticUndefinedType var=UndefinedType
type undefined struct{ object.Header }

// Undefined is PydanticUndefined. It has no state, so every interpreter has the same.
var Undefined = (&undefined{object.SharedHeader(UndefinedType)}).Value()

//py:new PydanticUndefinedType()
func refuseUndefined(t *object.Thread, _ *object.Type) (object.Value, error) {
	return object.Null, t.Errorf(object.NotImplementedError, `Creating instances of "UndefinedType" is not supported`)
}

//py:staticmethod PydanticUndefinedType.new()
func theUndefined() object.Value { return Undefined }

//py:slot Repr
//py:method __reduce__()
func (*undefined) name() string { return "PydanticUndefined" }

//py:method __copy__()
func (*undefined) copy() object.Value { return Undefined }

//py:method __deepcopy__(memo)
func (*undefined) deepCopy(object.Value) object.Value { return Undefined }
