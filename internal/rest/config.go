package rest

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"pepsi/internal/list"
)

const passwordAttribute = "moderator_password"

func attributeValue(l *list.List, a list.Attribute) any {
	if a.Name == passwordAttribute { // a site that moves takes the hash along
		return orNull(l.ModeratorPassword)
	}
	switch value := a.Value(l).(type) {
	case *time.Time:
		return orNull(date(value))
	case float64:
		return json.Number(list.FormatDecimal(value))
	default:
		return value
	}
}

func getConfig(_ *request, l *list.List) (reply, error) {
	values := map[string]any{}
	for _, a := range list.Attributes {
		if !a.ByNameOnly {
			values[a.Name] = attributeValue(l, a)
		}
	}
	return object(values)
}

func findAttribute(name string) (list.Attribute, bool) {
	i := slices.IndexFunc(list.Attributes, func(a list.Attribute) bool { return a.Name == name })
	return list.Attributes[max(i, 0)], i >= 0
}

func changeConfig(r *request, l *list.List) (reply, error) {
	for _, a := range list.Attributes {
		r.form.all(a.Name, r.form.whole && !a.ReadOnly() && !a.ByNameOnly)
	}
	if err := setAttributes(r, l); err != nil {
		return reply{}, err
	}
	return done(r.form.check()) // what is missing comes last
}

// setAttributes takes each parameter as an attribute's new value.
func setAttributes(r *request, l *list.List) error {
	var changes []list.Change
	for _, name := range slices.Sorted(maps.Keys(r.form.values)) {
		switch a, known := findAttribute(name); {
		case !known:
			return badRequestf("Unknown attribute: %s", name)
		case a.ReadOnly():
			return badRequestf("Read-only attribute: %s", name)
		case name == passwordAttribute && r.form.values.Get(name) == l.ModeratorPassword: // sent back as it was read
		default:
			changes = append(changes, list.Change{Name: name, Items: r.form.values[name]})
		}
	}
	return list.Set(r.ctx, r.tx, l, changes)
}

// A listAttribute is one attribute of one list.
type listAttribute struct {
	list.Attribute
	of *list.List
}

func theAttribute(r *request) (listAttribute, error) {
	l, err := theList(r)
	a, known := findAttribute(r.PathValue("name"))
	if err == nil && !known {
		err = notFoundf("Unknown attribute: %s", r.PathValue("name"))
	}
	return listAttribute{a, l}, err
}

func getAttribute(_ *request, a listAttribute) (reply, error) {
	return object(map[string]any{a.Name: attributeValue(a.of, a.Attribute)})
}

func changeAttribute(r *request, a listAttribute) (reply, error) {
	r.form.all(a.Name, true)
	if err := r.form.check(); err != nil {
		return reply{}, err
	}
	return done(setAttributes(r, a.of))
}

func clearAttribute(r *request, a listAttribute) (reply, error) {
	switch {
	case a.ReadOnly():
		return reply{}, badRequestf("Read-only attribute: %s", a.Name)
	case a.Name != "acceptable_aliases":
		return reply{}, badRequestf("Attribute cannot be DELETEd: %s", a.Name)
	}
	return done(list.Set(r.ctx, r.tx, a.of, []list.Change{{Name: a.Name}}))
}
