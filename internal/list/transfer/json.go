package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// version rises when an older Pepsi could not read the format.
const version = 1

type heading struct {
	Version int `json:"pepsi_export"`
}

type document struct {
	heading
	*Site
}

// WriteJSON writes the site in Pepsi's own format.
func (s *Site) WriteJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document{heading{version}, s})
}

// ReadJSON reads what [Site.WriteJSON] writes. A key that it does not know is an error, lest it be lost unnoticed.
func ReadJSON(data []byte) (*Site, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	var h heading
	err := json.Unmarshal(data, &h)
	if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: it is not JSON: %w", 1+bytes.Count(data[:broken.Offset], []byte("\n")), err)
	}
	switch {
	case err != nil || h.Version < 1:
		return nil, errors.New("it is not from pepsi-list export: it has no number under pepsi_export")
	case h.Version > version:
		return nil, fmt.Errorf("it has version %d of the format, and this Pepsi reads up to %d", h.Version, version)
	}
	whole := document{Site: new(Site)}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return whole.Site, decoder.Decode(&whole)
}
