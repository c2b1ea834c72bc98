package fields

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/x/bsonx/bsoncore"

	"splittool/format"
	"splittool/internal/secret"
)

// MongoDB itself allows 100 levels in a document.
const maxBSONDepth = 110

// openMongo puts the collection and the keys of a split's BSON document in place of its bytes.
func openMongo(fields []format.Field, screen secret.Screen) []format.Field {
	raw := find(fields, "document").Text
	keys, ok := bsonFields([]byte(raw), 0)
	if !ok {
		found := format.Field{Name: "strings_in_document", Kind: format.List}
		for _, text := range secret.Strings(raw, screen.Open) {
			found.Fields = append(found.Fields, stringField("", text))
		}
		return []format.Field{found}
	}
	for i := range keys {
		if strings.HasSuffix(keys[i].Name, "URI") && !screen.Open {
			keys[i].Text = hidePassword(keys[i].Text)
		}
	}
	if collection := collectionOf(find(keys, "inputURI").Text); collection != "" {
		keys = slices.Insert(keys, 0, stringField("collection", collection))
	}
	return keys
}

// hidePassword hides all between the user's name and the last @, even what would end a URL in free text.
func hidePassword(uri string) string {
	scheme, rest, _ := strings.Cut(uri, "://")
	login, server := cutLogin(rest)
	if notPort := textAfterColon(rest); login == "" && notPort != "" {
		return strings.Replace(uri, notPort, secret.Mask, 1) // damage has taken the @ away
	}
	user, _, hasPassword := strings.Cut(login, ":")
	if !hasPassword {
		return uri
	}
	return scheme + "://" + user + ":" + secret.Mask + "@" + server
}

// textAfterColon returns the end of a list of hosts, if its first colon is followed by something other than a port.
func textAfterColon(server string) string {
	hosts, _, _ := strings.Cut(server, "/")
	_, rest, _ := strings.Cut(hosts, ":")
	port, _, _ := strings.Cut(rest, ",")
	if strings.Contains(hosts, "[") || strings.Trim(port, "0123456789") == "" { // brackets hold an IPv6 address
		return ""
	}
	return rest
}

// collectionOf returns database.collection from mongodb://user:password@hosts/database.collection?options.
func collectionOf(uri string) string {
	_, rest, _ := strings.Cut(uri, "://")
	_, server := cutLogin(rest)
	_, path, _ := strings.Cut(server, "/")
	collection, _, _ := strings.Cut(path, "?")
	return collection
}

// cutLogin splits what follows "://" as the Java driver does: at the last @ before the last slash.
func cutLogin(uri string) (login, server string) {
	hostsEnd := strings.LastIndex(uri, "/")
	if hostsEnd < 0 {
		hostsEnd = len(uri)
	}
	at := strings.LastIndex(uri[:hostsEnd], "@")
	return uri[:max(at, 0)], uri[at+1:]
}

func bsonFields(document bsoncore.Document, depth int) ([]format.Field, bool) {
	elements, err := document.Elements()
	if err != nil || depth > maxBSONDepth {
		return nil, false
	}
	fields := make([]format.Field, len(elements))
	for i, element := range elements {
		value, err := element.ValueErr()
		if err != nil {
			return nil, false
		}
		f, ok := bsonValue(value, depth)
		if !ok {
			return nil, false
		}
		f.Name = strings.ToValidUTF8(element.Key(), "\uFFFD")
		fields[i] = f
	}
	return fields, true
}

// bsonValue gives numbers and text as they are, an ObjectId in hex, and a date in UTC.
func bsonValue(v bsoncore.Value, depth int) (f format.Field, ok bool) {
	switch v.Type {
	case bsoncore.TypeEmbeddedDocument:
		f.Kind = format.Struct
		f.Fields, ok = bsonFields(v.Data, depth+1)
	case bsoncore.TypeArray:
		f.Kind = format.List
		f.Fields, ok = bsonFields(v.Data, depth+1)
		for i := range f.Fields {
			f.Fields[i].Name = ""
		}
	case bsoncore.TypeNull, bsoncore.TypeUndefined:
		ok = true
	case bsoncore.TypeBoolean:
		f.Kind = format.Bool
		var isTrue bool
		isTrue, ok = v.BooleanOK()
		if isTrue {
			f.Int = 1
		}
	case bsoncore.TypeInt32, bsoncore.TypeInt64:
		f.Kind = format.Int
		f.Int, ok = v.AsInt64OK()
	case bsoncore.TypeDouble:
		var number float64
		number, ok = v.DoubleOK()
		f.Kind, f.Text = format.Float, strconv.FormatFloat(number, 'g', -1, 64)
	default:
		var text string
		text, ok = bsonText(v)
		f = stringField("", text)
	}
	return f, ok
}

func bsonText(v bsoncore.Value) (string, bool) {
	switch v.Type {
	case bsoncore.TypeString:
		return v.StringValueOK()
	case bsoncore.TypeObjectID:
		id, ok := v.ObjectIDOK()
		return hex.EncodeToString(id[:]), ok
	case bsoncore.TypeDateTime:
		millis, ok := v.DateTimeOK()
		return time.UnixMilli(millis).UTC().Format(time.RFC3339Nano), ok
	case bsoncore.TypeBinary:
		_, data, ok := v.BinaryOK()
		return hex.EncodeToString(data), ok
	case bsoncore.TypeMinKey:
		return "MinKey", true
	case bsoncore.TypeMaxKey:
		return "MaxKey", true
	case bsoncore.TypeCodeWithScope: // its scope is a document of any depth
		code, _, ok := v.CodeWithScopeOK()
		return code, ok
	}
	return v.String(), true // Extended JSON
}
