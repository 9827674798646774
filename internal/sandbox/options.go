package sandbox

import (
	"bytes"
	"cmp"
	"crypto/rand"
	_ "embed" // for the template
	"errors"
	"net"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/pflag"
	"gopkg.in/ini.v1"

	"pepsi/internal/config"
)

// options shape a sandbox's configuration. The exported fields are for the template.
type options struct {
	Dir, Database        string
	Domains              []string
	SMTP                 string
	REST, RESTPassword   string
	RelayHost, RelayPort string
	Sign                 bool

	empty     bool
	overrides []override
}

type override struct{ section, key, value string }

func declare(flags *pflag.FlagSet) *options {
	var o options
	flags.StringVar(&o.Dir, "dir", "", "keep the site in `DIR` (default: a new temporary directory)")
	flags.Func("domain", "a `DOMAIN` for lists; give it once for each (default: "+defaultDomain+")", func(text string) error {
		domain, err := config.Domain(text)
		o.Domains = append(o.Domains, domain)
		return err
	})
	flags.StringVar(&o.SMTP, "smtp", "127.0.0.1:2525", "take mail at `ADDRESS`; port 0 is any free one")
	flags.Func("relay", "hand all mail to the SMTP server at `ADDRESS`, not to Maildirs", func(text string) (err error) {
		if o.RelayHost, o.RelayPort, err = net.SplitHostPort(text); err != nil {
			return errors.New("write an IP address and a port, such as 127.0.0.1:2526")
		}
		o.RelayHost = cmp.Or(o.RelayHost, "localhost")
		return nil
	})
	flags.StringVar(&o.REST, "rest", "", "serve the REST API at `ADDRESS`; port 0 is any free one")
	flags.BoolVar(&o.Sign, "sign", false, "sign with an RSA key, whose DNS record goes into DIR/dkim.txt")
	flags.BoolVar(&o.empty, "empty", false, "leave out the sample list")
	flags.Func("set", "set `SECTION.KEY=VALUE` in the configuration", func(text string) error {
		name, value, hasValue := strings.Cut(text, "=")
		dot := strings.LastIndexByte(name, '.')
		if !hasValue || dot <= 0 || strings.ContainsAny(text, "\r\n") {
			return errors.New("write one line such as pepsi.MAX_QUEUE_ROWS=1000")
		}
		o.overrides = append(o.overrides, override{strings.ToLower(name[:dot]), strings.ToUpper(strings.TrimSpace(name[dot+1:])), value})
		return nil
	})
	return &o
}

const defaultDomain = "lists.example.org"

// Exit names the stage at which mail for other domains leaves.
func (o options) Exit() string {
	if o.RelayHost != "" {
		return "relay-to-smarthost"
	}
	return "relay-to-maildir"
}

// Tail names the first stage for the site's own mail.
func (o options) Tail() string {
	if o.Sign {
		return "dkim-sign"
	}
	return "outbound"
}

// SigningDomains returns each served domain once.
func (o options) SigningDomains() []string {
	return slices.Compact(slices.Sorted(slices.Values(append([]string{"example.org"}, o.Domains...))))
}

//go:embed pepsi.conf.tmpl
var configTemplate string

func (o options) configuration() ([]byte, error) {
	if o.Domains == nil {
		o.Domains = []string{defaultDomain}
	}
	o.RESTPassword = rand.Text()
	var text bytes.Buffer
	if err := template.Must(template.New("").Parse(configTemplate)).Execute(&text, o); err != nil || o.overrides == nil {
		return text.Bytes(), err
	}
	file, err := ini.LoadSources(config.Syntax, text.Bytes())
	if err != nil {
		return nil, err
	}
	for _, set := range o.overrides {
		if _, err := file.Section(set.section).NewKey(set.key, set.value); err != nil {
			return nil, err
		}
	}
	var edited bytes.Buffer
	_, err = file.WriteTo(&edited)
	return edited.Bytes(), err
}
