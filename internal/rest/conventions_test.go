package rest_test

import (
	"fmt"
	"io"
	"math/big"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pepsi/internal/rest"
)

var placeholder = regexp.MustCompile(`\{\w+\}`)

func TestEveryRouteNeedsTheAccount(t *testing.T) {
	s := newSite(t)
	for _, route := range rest.Routes() {
		for _, account := range [][2]string{{"restadmin", "secre"}, {"other", "secret"}, {"restadmin", ""}, {}} {
			r := s.request(placeholder.ReplaceAllString(route, "dev.lists.test"), "")
			if r.SetBasicAuth(account[0], account[1]); account[0] == "" {
				r.Header.Del("Authorization")
			}
			a := s.send(r)
			s.equal(route, fmt.Sprint(a.status, " ", a.header.Get("WWW-Authenticate")), `401 Basic realm="mailman3-rest",charset="utf-8"`)
		}
	}
	s.size("lists", 1)
}

func TestItDoesNotStartWithoutAPassword(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pepsi.conf")
	if err := os.WriteFile(path, []byte("[pepsi-rest]\nADMIN_PASS =\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	if status := rest.Program.Run(t.Context(), []string{"-c", path}, nil, io.Discard, &stderr); status != 1 || !strings.Contains(stderr.String(), "ADMIN_PASS: missing") {
		t.Errorf("it exits %d: %s", status, &stderr)
	}
}

func TestUnknownPathsAndMethods(t *testing.T) {
	s := newSite(t)
	for _, path := range []string{"nothing", "lists/", "/3.2/lists", dev + "/roster/boss", "lists/other.lists.test", "members/12", "users/%00"} {
		s.equal(path, s.pick(s.want(404, "GET "+path, ""), "title"), "404 Not Found")
	}
	for _, method := range []string{"HEAD", "DELETE", "PUT"} {
		s.equal(method, s.want(405, method+" lists", "").header.Get("Allow"), "GET, POST")
	}
}

func TestParametersAreCheckedInOrder(t *testing.T) {
	s := newSite(t)
	s.refuses(400, "Unexpected parameters: a, b", "POST members", "b=1&role=boss&a=2")
	s.refuses(400, `Invalid Parameter "role": Accepted Values are: member, owner, moderator, nonmember.`, "POST members", "role=boss")
	s.refuses(400, "Missing Parameter: list_id, subscriber", "POST members", "")
	s.refuses(400, `Invalid Parameter "mail_host": it takes one value`, "POST domains", "mail_host=a.test&mail_host=b.test")
	s.refuses(400, "Missing Parameter: alias_domain, owner", "PUT domains/lists.test", "description=x")
	s.want(204, "PATCH domains/lists.test", "")
}

func TestParametersComeFromTheQueryAFormOrJSON(t *testing.T) {
	s := newSite(t)
	s.want(204, "PATCH "+dev+"/config?description=query&info=query", "description=a;b+c")
	s.shows(dev+"/config", "description info", "a;b c query")
	s.want(204, "PATCH "+dev+"/config?info=ignored", `{"emergency": true, "max_message_size": 7, "description": null, "pass_types": ["a", "b"], "filter_types": []}`)
	s.shows(dev+"/config", "emergency max_message_size description pass_types filter_types info", "true 7  [a b] [] query")

	s.refuses(400, "The body is not a JSON object", "POST lists", `{"fqdn_listname"`)
	s.refuses(400, "Cannot read the parameters", "POST lists", "fqdn_listname=%zz")
	s.refuses(413, "The body is larger than 4.0 MiB", "POST lists", strings.Repeat("a", 4<<20+1))
	r := s.request("POST lists", "<list/>")
	r.Header.Set("Content-Type", "text/xml")
	s.equal("XML", s.pick(s.send(r), "title"), "415 Unsupported Media Type")
}

func TestCollectionsArePaged(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"c", "a", "b"} {
		s.create("bans", "email="+name+"@x.test")
		s.create(dev+"/header-matches", "pattern=x&header="+name)
	}
	const most = "9223372036854775807"
	for query, want := range map[string][2]string{
		"":                                {"0 3 a@x.test b@x.test c@x.test", "c a b"},
		"count=2&page=2":                  {"2 3 c@x.test", "b"},
		"count=1&page=2":                  {"1 3 b@x.test", "a"},
		"count=0&page=1":                  {"0 3", ""},
		"count=2&page=3":                  {"4 3", ""},
		"count=" + most + "&page=1":       {"0 3 a@x.test b@x.test c@x.test", "c a b"},
		"count=" + most + "&page=" + most: {most + " 3", ""},
	} {
		s.shows("bans?"+query, "start total_size *.email", want[0])
		s.shows(dev+"/header-matches?"+query, "*.header", want[1])
	}
	s.shows(dev+"/bans", "total_size entries", "0 -")
	for _, query := range []string{"count=1", "page=1", "count=-1&page=1", "count=1&page=0", "count=x&page=1"} {
		s.want(400, "GET bans?"+query, "")
	}
}

func TestALongCollectionArrivesWhole(t *testing.T) {
	s := newSite(t)
	_, err := s.db.Exec(t.Context(), `INSERT INTO pepsi.ban (email) SELECT n || '@example.org' FROM generate_series(1, 3000) n`)
	s.check(err)
	if got := len(strings.Fields(s.get("bans", "*.email"))); got != 3000 {
		t.Errorf("got %d entries", got)
	}
}

func TestEtagsFollowTheContent(t *testing.T) {
	s := newSite(t)
	before := s.get("lists", "http_etag *.http_etag")
	if !regexp.MustCompile(`^"[0-9a-f]{40}" "[0-9a-f]{40}"$`).MatchString(before) {
		t.Errorf("got %s", before)
	}
	s.shows("lists", "http_etag *.http_etag", before)
	s.want(204, "PATCH "+dev+"/config", "description=new")
	for tag := range strings.FieldsSeq(s.get("lists", "http_etag *.http_etag")) {
		if strings.Contains(before, tag) {
			t.Errorf("%s has stayed", tag)
		}
	}
}

func TestLinksLeadBackWhateverAnAddressHolds(t *testing.T) {
	s := newSite(t)
	for _, addr := range []string{"a+b@example.org", "a/b?c#d%41@example.org", "zoë@example.org", `"a b"@example.org`} {
		s.shows(s.get(s.subscribe(url.QueryEscape(addr)), "address"), "email", addr)
	}
	s.shows("addresses/A+B@example.org", "self_link", base+"/3.1/addresses/a+b@example.org")
}

func TestVersion30WritesIDsInDecimal(t *testing.T) {
	s := newSite(t)
	id, _ := new(big.Int).SetString(s.get(s.subscribe("anne@example.org"), "member_id"), 16)
	old := "/3.0/members/" + id.String()
	if body := s.want(200, "GET "+old, "").body; !strings.Contains(body, `"member_id":`+id.String()+",") {
		t.Errorf("got %s", body)
	}
	s.shows(old, "self_link", base+old)
	s.shows(s.get(old, "user")+"/addresses", "*.email", "anne@example.org")
	s.want(404, "GET /3.1/members/"+id.String()+"000", "")
	s.shows("/3.0/system/versions", "api_version", "3.0")
}

func TestARefusalUndoesTheWholeRequest(t *testing.T) {
	s := newSite(t)
	s.want(400, "POST domains", "mail_host=new.test&owner=anne@example.org&owner=nobody")
	s.want(400, "POST members", "list_id=dev.lists.test&subscriber=bart@example.org")
	s.size("domains", 1)
	s.size("users", 0)
	s.size("addresses", 0)
}

func TestOfTheSameRequestsAtOnceOneSucceeds(t *testing.T) {
	s := newSite(t)
	for line, body := range map[string]string{
		"POST members":                    "list_id=dev.lists.test&subscriber=anne@example.org" + vouched,
		"POST users":                      "email=bart@example.org",
		"POST lists":                      "fqdn_listname=new@lists.test",
		"POST " + dev + "/header-matches": "header=subject&pattern=x",
	} {
		var all sync.WaitGroup
		statuses := make([]int, 6)
		for i := range statuses {
			all.Go(func() { statuses[i] = s.send(s.request(line, body)).status })
		}
		all.Wait()
		if slices.Sort(statuses); statuses[0] != 201 || statuses[1] < 400 || statuses[5] >= 500 {
			t.Errorf("%s: got %v", line, statuses)
		}
	}
	s.size("users", 2)
}

func TestNoInputIsTheServersFault(t *testing.T) {
	s := newSite(t)
	member := s.get(s.subscribe("anne@example.org"), "member_id")
	s.create(dev+"/header-matches", "header=subject&pattern=x")
	known := strings.NewReplacer("{list}", "dev.lists.test", "{domain}", "lists.test", "{member}", member,
		"{user}", "anne@example.org", "{email}", "anne@example.org", "{position}", "0", "{name}", "topics")
	junk := []string{"", "\x00", "\xff", "-1", "99999999999999999999", "^(", `*%\`, "@", "a\r\nb", "[null]", strings.Repeat("é", 3000) + "@x.test"}
	// Each form is valid as it stands, and has one value at a time replaced.
	forms := map[string]string{
		"domains": "mail_host=x.test&description=&alias_domain=&owner=", "lists": "fqdn_listname=x@lists.test&style_name=legacy-default",
		"members": "list_id=dev.lists.test&subscriber=x@x.test&display_name=&delivery_mode=" + vouched, "members/find": "list_id=&subscriber=&fields=email",
		"members/{member}": "address=anne@example.org&moderation_action=", "lists/find": "subscriber=x@x.test", "bans": "email=x@x.test",
		"users": "email=x@x.test&display_name=", "users/find": "q=x", "users/{user}/addresses": "email=y@x.test&display_name=",
		"users/{user}/preferred_address": "email=anne@example.org", "addresses/{email}": "display_name=", "addresses/{email}/user": "user_id=",
		"lists/{list}/config":                    "topics=&info=&pass_types=&acceptable_aliases=&digest_size_threshold=1&autoresponse_grace_period=1d",
		"lists/{list}/header-matches/{position}": "header=x&pattern=x&position=0&action=&tag=", "lists/{list}/held/{id}": "action=reject&comment=",
	}
	try := func(line, body string) {
		if a := s.send(s.request(line, body)); a.status >= http.StatusInternalServerError {
			t.Errorf("%.100s %.100s: got %s", line, body, a.body)
		}
	}
	for _, route := range rest.Routes() {
		method, path, _ := strings.Cut(route, " ")
		for _, text := range junk {
			if places := placeholder.FindAllStringIndex(route, -1); places != nil {
				last := places[len(places)-1]
				try(known.Replace(route[:last[0]])+url.PathEscape(text)+route[last[1]:], forms[path])
			}
			form, _ := url.ParseQuery(forms[path])
			for name, valid := range form {
				if form.Set(name, text); method != http.MethodDelete {
					try(known.Replace(route), form.Encode())
				}
				form[name] = valid
			}
		}
	}
}
