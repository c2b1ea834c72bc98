package secret_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"splittool/internal/secret"
)

func TestHide(t *testing.T) {
	// Each secret stands between « and ».
	for _, marked := range []string{
		"mongodb://etl:«Pw5f»@m1:27017,m2:27017/shop.orders?readPreference=secondary",
		"ftp://etl:«1234»@files/in/a@b.txt",
		"ftp://etl:«p@ss:w»@files/in",
		"ftp://etl@example.net:«pw»@files/in",
		"s3n://AKIAIOSFODNN7EXAMPLE:«wJal/K7MD/bPx+Y»@bucket/key",
		"s3n://AKIAIOSFODNN7EXAMPLE:«/Jal/K7MD»@bucket/key",
		"hdfs://nn1:8020/a,ftp://u:«one»@h/b,ftp://v:«two»@h/c",
		"at Foo.open(jdbc:mysql://db:3306/shop?user=etl&password=«a;b»&ssl=true failed",
		"jdbc:sqlserver://db:1433;user=etl@corp;Password=«a b&c»;encrypt=true",
		"jdbc:sqlserver://db;pwd={«a;b»};encrypt=true",
		"jdbc:teradata://db/PASSWORD=«x»",
		"jdbc:db2://db:50000/shop:password=«x»;",
		"jdbc:oracle:thin:scott/«tiger»@//db:1521/shop",
		"https://acct.blob.core.windows.net/c/f?sv=2020&sig=«abc%3D»&se=1",
		"webhdfs://nn1:9870/a?op=OPEN&delegation=«HAAEZXRs»",
		"es.nodes=es1\nes.net.http.auth.pass=«two words»\nes.port=9200",
		"java -Dfs.s3a.secret.key=«abc» -Dx=y",
		"{user=etl, password=«abc», db=shop}",
		`password = "«a b»" and more`,
		`{"user": "etl", "password": "«a\"b»", "apiKey":"«k»", "pwd": «1234»}`,
		`"{\"password\":\"«abc»\",\"user\":\"etl\"}"`,
		`{'sessionToken': '«abc»'}`,
		"<name>javax.jdo.option.ConnectionPassword</name> <value>«abc»</value>",
		"sqoop import --username etl --password «abc» --table orders",
		"Authorization: Bearer «abc.def»",
		"token «AAAAIB+LCAAAAAAAAP8LKDdNS8osKy4oMjYFAMMNb0AMAAAA» of etl",
		`x "webhdfs://nn1/a?op=OPEN&Delegation=«abc»" y`,
		"postgresql://etl:«123/abc»@db/x redis://:«abc»@cache",
		"jdbc:db2://db:50000/shop:user=etl;password=«x»;",
		"jdbc:sqlserver://db;password={«a}}b»};x=1",
		"https://a.blob.core.windows.net/c?sv=1&amp;sig=«abc»&amp;se=1",
		"AccountName=a;AccountKey=«ab+/c==»;EndpointSuffix=x",
		"db:\n  password: «two words»\n  token: '«it''s»'\n  port: 1",
		"- name: DB_PASSWORD\n  value: «abc»\n",
		"login with user: etl, password: «abc», db: shop",
		"session token: «FwoGZXIvYXdzEJr1234» expired",
		`TBLPROPERTIES ('hive.sql.dbcp.password'='«a»', "x.password" = "«b»")`,
		"OPTIONS (user 'etl', password '«a b»')",
		"CREATE USER etl IDENTIFIED BY «'abc'»",
		"Map(user -> a, password -> «abc») {'pwd' => '«abc»'}",
		"(spark.ssl.keyPassword,«a b»)\n(spark.master,yarn)",
		`conf.set("fs.s3a.secret.key", "«abc»"); env["PGPASSWORD"] = "«abc»"`,
		"spark.master yarn\nspark.ssl.keyPassword   «abc»\n",
		`PlainLoginModule required username="etl" password="«ab\"c»";`,
		`"required password=\"«a\\\"b»\";" password=&quot;«a b»&quot;`,
		`{"key":"fs.s3a.secret.key","value":"«abc»"} {"credentials": {"user": "etl", "pwd": "«x»"}}`,
		`<password>«a b»</password><wsse:Password>«c»</wsse:Password><entry key="pwd">«d»</entry>`,
		`<property name="password" value="«a»"/><name>pwd</name><value><![CDATA[«a<b»]]></value>`,
		"tool -password «a» -storepass «b» ['--token', '«c»'] [--pwd, «d»]",
		"mysql -u etl -p«abc» shop; beeline -n etl -p «abc»\nsqlplus -s scott/«tiger»@db",
		"curl -u etl:«abc» -H 'X-Api-Key: «abc»' -H 'authorization: bearer «abc»' x",
		"Cookie: «hadoop.auth=abc; a=b»\nHost: nn1",
		"got «eyJhbGc.eyJzdWI.c2ln» back",
		"-----BEGIN RSA PRIVATE KEY-----\n«MIIE\nabcd»\n-----END RSA PRIVATE KEY-----",
		"python+m.py+--password+«abc»+--table+t",
		"jdbc%3Amysql%3A%2F%2Fdb%2Fx%3Fpassword%3D«abc»%26user%3Detl",
		"ftp%3A%2F%2Fetl%3A«abc»%40files",

		"jdbc:mysql://db:3306/shop?user=etl@corp",
		"jdbc:hive2://hs:10000/default;principal=hive/_HOST@CORP",
		"org.apache.hadoop.security.token.SecretManager$InvalidToken: token for etl is expired",
		"org.example.auth.BadCredentials: user etl is locked",
		"Unexpected token: } and Unrecognized token 'abc'",
		"Unable to load credentials: profile file cannot be null",
		"open /etc/passwd: too many open files; stat secret: no such file",
		"INSERT INTO users (password, name) SELECT password FROM old",
		"usage: login <user> <password> [host]",
		"mysql -u etl -p shop; mkdir -p out",
		"hdfs://secret:8020/t/ts=12%3A30/100%/a+-b",
		"hdfs://nn1:8020/data/user@example.net/part-0",
		"hdfs://nn1:/data/a@b",
		"hdfs://[::1]:8020/data/a@b",
		"hdfs://nameservice/data/12:30/a@b",
		"hdfs://nn1:8020/wh/t/token=abc/secret=no/part-0:0+10",
		"abfss://container@account.dfs.core.windows.net/a:b",
		"file:///tmp/a:b@c",
		"start_token=-92233 end_token=26178 bypass=1 password.file=/etc/pw",
		"Access denied for user 'etl'@'db' (using password: YES)",
		"sqoop --password-file /etc/pw --password --table t",
		"password= has.password=true",
		"",
	} {
		var text, want strings.Builder
		for part := range strings.SplitSeq(marked, "»") {
			before, hidden, found := strings.Cut(part, "«")
			text.WriteString(before + hidden)
			want.WriteString(before)
			if found {
				want.WriteString(secret.Mask)
			}
		}
		if got := secret.Hide(text.String()); got != want.String() {
			t.Errorf("got  %s\nwant %s", got, &want)
		}
		if again := secret.Hide(want.String()); again != want.String() {
			t.Errorf("%s became %s", &want, again)
		}
	}
}

const plainRow = "hdfs://nn1.example.net:8020/warehouse/sales.db/orders/day=2026-01-18/part-00017.snappy.parquet:0+134217728"

func TestPlainTextIsNotCopied(t *testing.T) {
	if n := testing.AllocsPerRun(10, func() { secret.Hide(plainRow) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// Each of these starts like a pair and is none. A search to the end for each would take minutes.
func TestNearMissesTakeLinearTime(t *testing.T) {
	for _, miss := range []string{`"pwd":{`, "a:pwd>", "(pwd, ", "x.token:,", ",token:{", `("pwd",{`, "--pwd,--x,"} {
		text, start := strings.Repeat(miss, 50_000), time.Now()
		secret.Hide(text)
		if took := time.Since(start); took > 10*time.Second {
			t.Errorf("%s took %v", miss, took)
		}
	}
}

func BenchmarkHide(b *testing.B) {
	for b.Loop() {
		secret.Hide(plainRow)
	}
}

func TestIsKey(t *testing.T) {
	for _, key := range strings.Fields(`mapreduce.jdbc.password PASSWORD fs.s3a.secret.key fs.s3n.awsSecretAccessKey
		fs.s3a.session.token fs.azure.account.key.acct.blob.core.windows.net ssl.keystore.pass es.net.http.auth.pass
		fs.s3a.server-side-encryption.key fs.adl.oauth2.credential AWS_SECRET_ACCESS_KEY authToken`) {
		if !secret.IsKey(key) {
			t.Errorf("%s is a secret", key)
		}
	}
	for _, key := range strings.Fields(`hadoop.security.credential.provider.path mapreduce.map.output.key.class key
		start_token endToken bypass keyField fs.azure.account.keyprovider.acct mapreduce.job.token.tracking.ids path`) {
		if secret.IsKey(key) {
			t.Errorf("%s is no secret", key)
		}
	}
}

func TestRawBytes(t *testing.T) {
	long := strings.Repeat("x", 40)
	for _, test := range []struct {
		name, raw, hidden string
		want              []string
	}{
		{"URL", "\x00\x10ftp://u:abcd@h/x\x01", "abcd", []string{"ftp://u:***@h/x"}},
		{"writeUTF", "\x00\x08password\x00\x04abcd\x00\x04user", "abcd", []string{"password", "***", "user"}},
		{"Text", "\x08password\x28" + long + "\x00", long, []string{"password(***"}},
		{"BSON", "\x02pwd\x00\x05\x00\x00\x00abcd\x00\x02user\x00", "abcd", []string{"***", "user"}},
		{"Java", "t\x00\x08passwordt\x00\x04abcdx", "abcdx", []string{"passwordt", "***"}},
		{"path", "\x0b/etc/passwd\x00\x04user", "", []string{"/etc/passwd", "user"}},
	} {
		if got := secret.Strings(test.raw, false); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
		if shown := strings.Join(secret.Strings(test.raw, true), " "); !strings.Contains(shown, test.hidden) {
			t.Errorf("%s: %q lacks the secret that was asked for", test.name, shown)
		}
		want := strings.Replace(test.raw, test.hidden, strings.Repeat("*", len(test.hidden)), 1)
		if got := secret.Blank(test.raw); got != want {
			t.Errorf("%s: got %q, want %q", test.name, got, want)
		}
	}
}

func FuzzHide(f *testing.F) {
	f.Add(`ftp://u:p@h/?password=x&a={"token":"y"} --password z pwd = 'q`)
	f.Add("pwd: a\n(a.pwd,b) <pwd>c</pwd> pwd%3Dd+-pwd+e <name>pwd</name><value><![CDATA[f")
	f.Fuzz(func(t *testing.T, text string) {
		if hidden := secret.Hide(text); hidden != text && !strings.Contains(hidden, secret.Mask) {
			t.Errorf("%q became %q", text, hidden)
		}
		if hidden := secret.Hide(text); secret.Hide(hidden) != hidden {
			t.Errorf("%q is not hidden for good", text)
		}
		if blanked := secret.Blank(text); len(blanked) != len(text) {
			t.Errorf("%q became %q", text, blanked)
		}
	})
}
