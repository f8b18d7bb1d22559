package core

import "strings"

const spaces = " \t\n\f\r"

// cutToken splits a token off a text that is not empty. A space and a comment are tokens too.
// It reports whether a quotation or comment has its end.
func cutToken(sql string) (token, rest string, isClosed bool) {
	opening, closing := 1, ""
	switch first := sql[0]; {
	case strings.HasPrefix(sql, "--"):
		line, _, _ := strings.Cut(sql, "\n")
		return line, sql[len(line):], true
	case strings.HasPrefix(sql, "/*"):
		opening, closing = 2, "*/"
	case first == '[':
		closing = "]"
	case first == '\'' || first == '"' || first == '`':
		closing = sql[:1]
	case isWordByte(first):
		for opening < len(sql) && isWordByte(sql[opening]) {
			opening++
		}
	}
	if _, rest, isClosed = strings.Cut(sql[opening:], closing); !isClosed {
		return sql, "", false
	}
	return sql[:len(sql)-len(rest)], rest, true
}

func isWordByte(b byte) bool {
	return b >= 0x80 || b == '_' || b == '$' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func isSpace(token string) bool {
	return strings.IndexByte(spaces, token[0]) >= 0 || strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*")
}

func skipSpace(sql string) string {
	for sql != "" {
		token, rest, _ := cutToken(sql)
		if !isSpace(token) {
			break
		}
		sql = rest
	}
	return sql
}

// firstWord returns the first token that is no space, in lower case.
func firstWord(sql string) string {
	if sql = skipSpace(sql); sql == "" {
		return ""
	}
	token, _, _ := cutToken(sql)
	return lowerASCII(token)
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}

func equalFoldASCII(a, b string) bool { return len(a) == len(b) && lowerASCII(a) == lowerASCII(b) }

// redirectAttached applies redirectSharedMemory to the quoted name in each ATTACH of a script.
func redirectAttached(script string) string {
	if !strings.Contains(script, "cache=shared") {
		return script
	}
	var redirected strings.Builder
	for isAttaching := false; script != ""; {
		token, rest, isClosed := cutToken(script)
		if isAttaching && isClosed && (token[0] == '\'' || token[0] == '"') {
			uri, _ := redirectSharedMemory(token[1 : len(token)-1])
			token = token[:1] + uri + token[:1]
		}
		isAttaching = equalFoldASCII(token, "attach") || isAttaching && (isSpace(token) || equalFoldASCII(token, "database"))
		redirected.WriteString(token)
		script = rest
	}
	return redirected.String()
}

// IsComplete reports whether a text ends with a whole statement, as sqlite3_complete does: with a semicolon that is
// outside every quotation and comment, and that follows "; END" if the statement creates a trigger.
func IsComplete(sql string) bool {
	const (
		blank = iota
		complete
		ordinary
		explaining
		creating
		inTrigger
		afterSemicolon // in a trigger
		afterEnd
	)
	state := blank
	for sql != "" {
		token, rest, isClosed := cutToken(sql)
		if sql = rest; !isClosed {
			return false
		}
		is := func(word string) bool { return equalFoldASCII(token, word) }
		switch {
		case isSpace(token):
		case token == ";" && (state == inTrigger || state == afterSemicolon):
			state = afterSemicolon
		case token == ";":
			state = complete
		case state == afterSemicolon && is("end"):
			state = afterEnd
		case state >= inTrigger, state == creating && is("trigger"):
			state = inTrigger
		case (state <= complete || state == explaining) && is("create"), state == creating && (is("temp") || is("temporary")):
			state = creating
		case state <= complete && is("explain"), state == explaining:
			state = explaining
		default:
			state = ordinary
		}
	}
	return state == complete
}
