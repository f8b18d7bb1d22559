package object

// The exception classes that add no attributes to their base's.

//py:exception Exception var=ExceptionType base=BaseException
//py:doc The base of the exceptions that do not ask the program to stop.

//py:exception GeneratorExit base=BaseException
//py:doc A generator or coroutine is being closed.

//py:exception KeyboardInterrupt base=BaseException
//py:doc The user pressed the interrupt key.

//py:exception ArithmeticError
//py:doc The base of the errors of arithmetic.

//py:exception FloatingPointError base=ArithmeticError
//py:doc A floating-point operation failed.

//py:exception OverflowError base=ArithmeticError
//py:doc A number is too large for its use.

//py:exception ZeroDivisionError base=ArithmeticError
//py:doc A divisor is zero.

//py:exception AssertionError
//py:doc An assert statement failed.

//py:exception BufferError
//py:doc An operation on a buffer is not possible.

//py:exception EOFError
//py:doc The input ended too soon.

//py:exception ModuleNotFoundError base=ImportError
//py:doc There is no module of that name.

//py:exception LookupError
//py:doc The base of the errors for a missing key or index.

//py:exception IndexError base=LookupError
//py:doc An index is out of range.

//py:exception KeyError base=LookupError
//py:doc A mapping has no such key.

//py:exception MemoryError
//py:doc There is not enough memory.

//py:exception UnboundLocalError base=NameError
//py:doc A local variable was read while it had no value.

//py:exception ChildProcessError base=OSError
//py:doc An operation on a child process failed.

//py:exception BlockingIOError base=OSError
//py:doc A non-blocking operation would have to wait.

//py:exception ConnectionError base=OSError
//py:doc The base of the errors of connections.

//py:exception BrokenPipeError base=ConnectionError
//py:doc The other end of a pipe or socket is closed.

//py:exception ConnectionAbortedError base=ConnectionError
//py:doc The connection was aborted.

//py:exception ConnectionRefusedError base=ConnectionError
//py:doc The peer refused the connection.

//py:exception ConnectionResetError base=ConnectionError
//py:doc The peer reset the connection.

//py:exception FileExistsError base=OSError
//py:doc The file or directory is already there.

//py:exception FileNotFoundError base=OSError
//py:doc There is no such file or directory.

//py:exception InterruptedError base=OSError
//py:doc A signal interrupted a system call.

//py:exception IsADirectoryError base=OSError
//py:doc An operation on files was given a directory.

//py:exception NotADirectoryError base=OSError
//py:doc An operation on directories was given something else.

//py:exception PermissionError base=OSError
//py:doc The operation is not permitted.

//py:exception ProcessLookupError base=OSError
//py:doc There is no such process.

//py:exception TimeoutError base=OSError
//py:doc The time allowed has passed.

//py:exception ReferenceError
//py:doc The object behind a weak proxy is gone.

//py:exception RuntimeError
//py:doc An error that fits no other class.

//py:exception NotImplementedError base=RuntimeError
//py:doc The operation is missing, or is left to a subclass.

//py:exception PythonFinalizationError base=RuntimeError
//py:doc The operation is not possible while the interpreter shuts down.

//py:exception RecursionError base=RuntimeError
//py:doc Calls are nested too deeply.

//py:exception StopAsyncIteration
//py:doc An asynchronous iterator has no more items.

//py:exception IndentationError base=SyntaxError
//py:doc Source code is wrongly indented.

//py:exception TabError base=IndentationError
//py:doc Indentation mixes tabs and spaces ambiguously.

//py:exception SystemError
//py:doc The interpreter met an internal error.

//py:exception TypeError
//py:doc A value has the wrong type.

//py:exception ValueError
//py:doc A value has the right type but is not acceptable.

//py:exception UnicodeError base=ValueError
//py:doc The base of the errors in encoding and decoding text.

//py:exception Warning
//py:doc The base of all categories of warning.

//py:exception BytesWarning base=Warning
//py:doc Bytes were used as if they were text.

//py:exception DeprecationWarning base=Warning
//py:doc A deprecated feature was used. It is meant for developers.

//py:exception EncodingWarning base=Warning
//py:doc Text was opened without naming an encoding.

//py:exception FutureWarning base=Warning
//py:doc A behaviour is going to change. It is meant for end users.

//py:exception ImportWarning base=Warning
//py:doc An import is probably mistaken.

//py:exception PendingDeprecationWarning base=Warning
//py:doc A feature is going to be deprecated.

//py:exception ResourceWarning base=Warning
//py:doc A resource, such as a file, was not released.

//py:exception RuntimeWarning base=Warning
//py:doc Something dubious happened at run time.

//py:exception SyntaxWarning base=Warning
//py:doc Source code is valid but dubious.

//py:exception UnicodeWarning base=Warning
//py:doc Something dubious was done with Unicode.

//py:exception UserWarning base=Warning
//py:doc The default category of warnings.warn.

//py:exception _IncompleteInputError var=IncompleteInputError base=SyntaxError
//py:doc Source code ends before its statement does.

// Cancelled unwinds a thread whose context is done or whose interpreter is closing. Catching it does
// not help: it is raised again at the first checkpoint that is not part of a short clean-up.
//
//py:exception subpy.Cancelled base=BaseException
//py:doc The host has told this thread to stop.
