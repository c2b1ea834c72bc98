package codec

import "errors"

var errLZF = errors.New("it does not unpack to the size that it states")

// unpackLZF follows LZF's two instructions. A first byte under 32 counts literal bytes. Any other
// holds 3 bits of a length and the top 5 bits of a distance, from which earlier output is copied.
func unpackLZF(in []byte, size int) ([]byte, error) {
	out := make([]byte, 0, size)
	for len(in) >= 2 && len(out) < size {
		first := int(in[0])
		in = in[1:]
		if first < 32 {
			if first >= len(in) {
				return nil, errLZF
			}
			out, in = append(out, in[:first+1]...), in[first+1:]
			continue
		}
		length := first>>5 + 2
		if first>>5 == 7 { // the length goes on in the next byte
			length, in = length+int(in[0]), in[1:]
		}
		if len(in) == 0 {
			return nil, errLZF
		}
		from := len(out) - 1 - (first&31<<8 | int(in[0]))
		in = in[1:]
		if from < 0 {
			return nil, errLZF
		}
		for i := range length { // byte by byte, as the copy may overlap what it writes
			out = append(out, out[from+i])
		}
	}
	if len(in) > 0 || len(out) != size {
		return nil, errLZF
	}
	return out, nil
}
