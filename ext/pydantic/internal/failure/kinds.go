package failure

// The known kinds, in the order of list_all_errors. [New] takes the values of a kind's fields in the order given here.
var (
	NoSuchAttribute   = define("no_such_attribute", "Object has no attribute '{attribute}'", text("attribute"))
	JSONInvalid       = define("json_invalid", "Invalid JSON: {error}", text("error"))
	JSONType          = define("json_type", "JSON input should be string, bytes or bytearray")
	NeedsPythonObject = define("needs_python_object",
		"Cannot check `{method_name}` when validating from json, use a JsonOrPython validator instead", text("method_name"))
	RecursionLoop     = define("recursion_loop", "Recursion error - cyclic reference detected")
	Missing           = define("missing", "Field required")
	FrozenField       = define("frozen_field", "Field is frozen")
	FrozenInstance    = define("frozen_instance", "Instance is frozen")
	ExtraForbidden    = define("extra_forbidden", "Extra inputs are not permitted")
	InvalidKey        = define("invalid_key", "Keys should be strings")
	GetAttributeError = define("get_attribute_error", "Error extracting attribute: {error}", text("error"))
	ModelType         = define("model_type", "Input should be a valid dictionary or instance of {class_name}", text("class_name")).
				inJSON("Input should be an object")
	ModelAttributesType = define("model_attributes_type", "Input should be a valid dictionary or object to extract fields from").
				inJSON("Input should be an object")
	DataclassType = define("dataclass_type", "Input should be a dictionary or an instance of {class_name}", text("class_name")).
			inJSON("Input should be an object")
	DataclassExactType      = define("dataclass_exact_type", "Input should be an instance of {class_name}", text("class_name"))
	DefaultFactoryNotCalled = define("default_factory_not_called",
		"The default factory uses validated data, but at least one validation error occurred")
	NoneRequired = define("none_required", "Input should be None").
			inJSON("Input should be null")
	GreaterThan      = define("greater_than", "Input should be greater than {gt}", number("gt"))
	GreaterThanEqual = define("greater_than_equal", "Input should be greater than or equal to {ge}", number("ge"))
	LessThan         = define("less_than", "Input should be less than {lt}", number("lt"))
	LessThanEqual    = define("less_than_equal", "Input should be less than or equal to {le}", number("le"))
	MultipleOf       = define("multiple_of", "Input should be a multiple of {multiple_of}", number("multiple_of"))
	FiniteNumber     = define("finite_number", "Input should be a finite number")
	TooShort         = define("too_short",
		"{field_type} should have at least {min_length} item{expected_plural} after validation, not {actual_length}", text("field_type"), count("min_length"), count("actual_length"))
	TooLong = define("too_long",
		"{field_type} should have at most {max_length} item{expected_plural} after validation, not {actual_length}", text("field_type"), count("max_length"), optionalCount("actual_length"))
	IterableType = define("iterable_type", "Input should be iterable").
			inJSON("Input should be a valid array")
	IterationError = define("iteration_error", "Error iterating over object, error: {error}", text("error"))
	StringType     = define("string_type", "Input should be a valid string")
	StringSubType  = define("string_sub_type", "Input should be a string, not an instance of a subclass of str")
	StringUnicode  = define("string_unicode", "Input should be a valid string, unable to parse raw data as a unicode string")
	StringTooShort = define("string_too_short",
		"String should have at least {min_length} character{expected_plural}", count("min_length"))
	StringTooLong = define("string_too_long",
		"String should have at most {max_length} character{expected_plural}", count("max_length"))
	StringPatternMismatch = define("string_pattern_mismatch", "String should match pattern '{pattern}'", text("pattern"))
	StringNotASCII        = define("string_not_ascii", "String should contain only ASCII characters")
	Enum                  = define("enum", "Input should be {expected}", text("expected"))
	DictType              = define("dict_type", "Input should be a valid dictionary").
				inJSON("Input should be an object")
	MappingType = define("mapping_type", "Input should be a valid mapping, error: {error}", text("error"))
	ListType    = define("list_type", "Input should be a valid list").
			inJSON("Input should be a valid array")
	TupleType = define("tuple_type", "Input should be a valid tuple").
			inJSON("Input should be a valid array")
	SetType = define("set_type", "Input should be a valid set").
		inJSON("Input should be a valid array")
	SetItemNotHashable = define("set_item_not_hashable", "Set items should be hashable")
	BoolType           = define("bool_type", "Input should be a valid boolean")
	BoolParsing        = define("bool_parsing", "Input should be a valid boolean, unable to interpret input")
	IntType            = define("int_type", "Input should be a valid integer")
	IntParsing         = define("int_parsing", "Input should be a valid integer, unable to parse string as an integer")
	IntParsingSize     = define("int_parsing_size", "Unable to parse input string as an integer, exceeded maximum size")
	IntFromFloat       = define("int_from_float", "Input should be a valid integer, got a number with a fractional part")
	FloatType          = define("float_type", "Input should be a valid number")
	FloatParsing       = define("float_parsing", "Input should be a valid number, unable to parse string as a number")
	BytesType          = define("bytes_type", "Input should be a valid bytes")
	BytesTooShort      = define("bytes_too_short",
		"Data should have at least {min_length} byte{expected_plural}", count("min_length"))
	BytesTooLong         = define("bytes_too_long", "Data should have at most {max_length} byte{expected_plural}", count("max_length"))
	BytesInvalidEncoding = define("bytes_invalid_encoding",
		"Data should be valid {encoding}: {encoding_error}", text("encoding"), text("encoding_error"))
	ValueError              = define("value_error", "Value error, {error}", anything("error"))
	AssertionError          = define("assertion_error", "Assertion failed, {error}", anything("error"))
	LiteralError            = define("literal_error", "Input should be {expected}", text("expected"))
	MissingSentinelError    = define("missing_sentinel_error", "Input should be the 'MISSING' sentinel")
	DateType                = define("date_type", "Input should be a valid date")
	DateParsing             = define("date_parsing", "Input should be a valid date in the format YYYY-MM-DD, {error}", text("error"))
	DateFromDatetimeParsing = define("date_from_datetime_parsing",
		"Input should be a valid date or datetime, {error}", text("error"))
	DateFromDatetimeInexact = define("date_from_datetime_inexact",
		"Datetimes provided to dates should have zero time - e.g. be exact dates")
	DatePast                = define("date_past", "Date should be in the past")
	DateFuture              = define("date_future", "Date should be in the future")
	TimeType                = define("time_type", "Input should be a valid time")
	TimeParsing             = define("time_parsing", "Input should be in a valid time format, {error}", text("error"))
	DatetimeType            = define("datetime_type", "Input should be a valid datetime")
	DatetimeParsing         = define("datetime_parsing", "Input should be a valid datetime, {error}", text("error"))
	DatetimeObjectInvalid   = define("datetime_object_invalid", "Invalid datetime object, got {error}", text("error"))
	DatetimeFromDateParsing = define("datetime_from_date_parsing",
		"Input should be a valid datetime or date, {error}", text("error"))
	DatetimePast   = define("datetime_past", "Input should be in the past")
	DatetimeFuture = define("datetime_future", "Input should be in the future")
	TimezoneNaive  = define("timezone_naive", "Input should not have timezone info")
	TimezoneAware  = define("timezone_aware", "Input should have timezone info")
	TimezoneOffset = define("timezone_offset",
		"Timezone offset of {tz_expected} required, got {tz_actual}", offset("tz_expected"), offset("tz_actual"))
	TimeDeltaType = define("time_delta_type", "Input should be a valid timedelta").
			inJSON("Input should be a valid duration")
	TimeDeltaParsing = define("time_delta_parsing", "Input should be a valid timedelta, {error}", text("error")).
				inJSON("Input should be a valid duration, {error}")
	FrozenSetType = define("frozen_set_type", "Input should be a valid frozenset").
			inJSON("Input should be a valid array")
	IsInstanceOf    = define("is_instance_of", "Input should be an instance of {class}", text("class"))
	IsSubclassOf    = define("is_subclass_of", "Input should be a subclass of {class}", text("class"))
	CallableType    = define("callable_type", "Input should be callable")
	UnionTagInvalid = define("union_tag_invalid",
		"Input tag '{tag}' found using {discriminator} does not match any of the expected tags: {expected_tags}", text("discriminator"), text("tag"), text("expected_tags"))
	UnionTagNotFound = define("union_tag_not_found",
		"Unable to extract tag using discriminator {discriminator}", text("discriminator"))
	ArgumentsType = define("arguments_type", "Arguments must be a tuple, list or a dictionary").
			inJSON("Arguments must be an array or an object")
	MissingArgument               = define("missing_argument", "Missing required argument")
	UnexpectedKeywordArgument     = define("unexpected_keyword_argument", "Unexpected keyword argument")
	MissingKeywordOnlyArgument    = define("missing_keyword_only_argument", "Missing required keyword only argument")
	UnexpectedPositionalArgument  = define("unexpected_positional_argument", "Unexpected positional argument")
	MissingPositionalOnlyArgument = define("missing_positional_only_argument", "Missing required positional only argument")
	MultipleArgumentValues        = define("multiple_argument_values", "Got multiple values for argument")
	URLType                       = define("url_type", "URL input should be a string or URL")
	URLParsing                    = define("url_parsing", "Input should be a valid URL, {error}", text("error"))
	URLSyntaxViolation            = define("url_syntax_violation", "Input violated strict URL syntax rules, {error}", text("error"))
	URLTooLong                    = define("url_too_long", "URL should have at most {max_length} character{expected_plural}", count("max_length"))
	URLScheme                     = define("url_scheme", "URL scheme should be {expected_schemes}", text("expected_schemes"))
	UUIDType                      = define("uuid_type", "UUID input should be a string, bytes or UUID object")
	UUIDParsing                   = define("uuid_parsing", "Input should be a valid UUID, {error}", text("error"))
	UUIDVersion                   = define("uuid_version", "UUID version {expected_version} expected", count("expected_version"))
	DecimalType                   = define("decimal_type", "Decimal input should be an integer, float, string or Decimal object")
	DecimalParsing                = define("decimal_parsing", "Input should be a valid decimal")
	DecimalMaxDigits              = define("decimal_max_digits",
		"Decimal input should have no more than {max_digits} digit{expected_plural} in total", count("max_digits"))
	DecimalMaxPlaces = define("decimal_max_places",
		"Decimal input should have no more than {decimal_places} decimal place{expected_plural}", count("decimal_places"))
	DecimalWholeDigits = define("decimal_whole_digits",
		"Decimal input should have no more than {whole_digits} digit{expected_plural} before the decimal point", count("whole_digits"))
	ComplexType = define("complex_type",
		"Input should be a valid python complex object, a number, or a valid complex string following the rules at https://docs.python.org/3/library/functions.html#complex")
	ComplexStrParsing = define("complex_str_parsing",
		"Input should be a valid complex string following the rules at https://docs.python.org/3/library/functions.html#complex")
)
