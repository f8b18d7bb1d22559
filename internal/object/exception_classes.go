package object

// The exception classes that add no attributes to their base's.

//py:exception Exception var=ExceptionType base=BaseException
//py:exception GeneratorExit base=BaseException
//py:exception KeyboardInterrupt base=BaseException
//py:exception ArithmeticError
//py:exception FloatingPointError base=ArithmeticError
//py:exception OverflowError base=ArithmeticError
//py:exception ZeroDivisionError base=ArithmeticError
//py:exception AssertionError
//py:exception BufferError
//py:exception EOFError
//py:exception ModuleNotFoundError base=ImportError
//py:exception LookupError
//py:exception IndexError base=LookupError
//py:exception KeyError base=LookupError
//py:exception MemoryError
//py:exception UnboundLocalError base=NameError
//py:exception ChildProcessError base=OSError
//py:exception BlockingIOError base=OSError
//py:exception ConnectionError base=OSError
//py:exception BrokenPipeError base=ConnectionError
//py:exception ConnectionAbortedError base=ConnectionError
//py:exception ConnectionRefusedError base=ConnectionError
//py:exception ConnectionResetError base=ConnectionError
//py:exception FileExistsError base=OSError
//py:exception FileNotFoundError base=OSError
//py:exception InterruptedError base=OSError
//py:exception IsADirectoryError base=OSError
//py:exception NotADirectoryError base=OSError
//py:exception PermissionError base=OSError
//py:exception ProcessLookupError base=OSError
//py:exception TimeoutError base=OSError
//py:exception ReferenceError
//py:exception RuntimeError
//py:exception NotImplementedError base=RuntimeError
//py:exception PythonFinalizationError base=RuntimeError
//py:exception RecursionError base=RuntimeError
//py:exception StopAsyncIteration
//py:exception IndentationError base=SyntaxError
//py:exception TabError base=IndentationError
//py:exception SystemError
//py:exception TypeError
//py:exception ValueError
//py:exception UnicodeError base=ValueError
//py:exception Warning
//py:exception BytesWarning base=Warning
//py:exception DeprecationWarning base=Warning
//py:exception EncodingWarning base=Warning
//py:exception FutureWarning base=Warning
//py:exception ImportWarning base=Warning
//py:exception PendingDeprecationWarning base=Warning
//py:exception ResourceWarning base=Warning
//py:exception RuntimeWarning base=Warning
//py:exception SyntaxWarning base=Warning
//py:exception UnicodeWarning base=Warning
//py:exception UserWarning base=Warning
//py:exception _IncompleteInputError var=IncompleteInputError base=SyntaxError

// Cancelled unwinds a thread whose context is done or whose interpreter is closing. Catching it does
// not help: it is raised again at the next checkpoint.
//
//py:exception subpy.Cancelled base=BaseException
