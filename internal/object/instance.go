package object

// Instance is an instance of object, or of a class with no other built-in ancestor.
//
//py:type object var=ObjectType subclassable
type Instance struct{ Header }

//py:type NoneType var=NoneType
//py:type ellipsis var=EllipsisType
//py:type NotImplementedType var=NotImplementedType
