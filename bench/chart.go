package main

import (
	"cmp"
	"fmt"
	"html"
	"slices"
)

// The chart's measures, in pixels.
const (
	rowHeight   = 18
	labelWidth  = 130
	ratioWidth  = 250 // of a ratio of 1
	chartWidth  = labelWidth + 2*ratioWidth + 50
	titleHeight = 30
)

// chart draws the ratios of wall time as SVG bars.
func (r *report) chart() []byte {
	ratios := r.column(0, "")
	order := make([]int, len(r.names))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(ratios[a], ratios[b]) })
	height := titleHeight + rowHeight*len(order) + 8
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="%d" y="18">subpy's time over CPython's. The line is CPython; shorter is faster.</text>
<path d="M%d %dV%d" stroke="#888"/>
`, chartWidth, height, labelWidth, labelWidth+ratioWidth, titleHeight-4, height-4)
	for row, i := range order {
		y, ratio, colour := titleHeight+row*rowHeight, ratios[i], "#2a7ab0"
		if ratio > 1 {
			colour = "#d9822b"
		}
		width := int(min(ratio, 2) * ratioWidth)
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%d" height="14" fill="%s"/><text x="%d" y="%d" text-anchor="end" fill="white">%.2f</text>
`, labelWidth-6, y+11, html.EscapeString(r.names[i]), labelWidth, y, width, colour, labelWidth+width-4, y+11, ratio)
	}
	return append(svg, "</svg>\n"...)
}
