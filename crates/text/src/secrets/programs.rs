//! Where common programs take a password. A test runs each sample under each of its names.

use self::Place::{After, Input, Joined, LastOperand, Operand, Value};

/// Where a password stands in a command.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// It is the value of one of these options, which have spaces between them.
    Value(&'static str),
    /// It is joined to this option, which by itself makes the program ask.
    Joined(&'static str),
    /// It is this one of the words that are no options, counted from 0.
    Operand(usize),
    /// It is this one, counted from 0, of the words that follow the first word with this start and
    /// are no Windows switches.
    After(&'static str, usize),
    /// It is the last of several words that are no options.
    LastOperand,
    /// It is piped in by `echo` or `printf`, or given as a here-string.
    Input,
}

/// One way in which some programs take a password.
#[derive(Clone, Copy)]
pub(super) struct Program {
    /// With spaces between them.
    names: &'static str,
    pub place: Place,
    /// Unless this is empty, the command has one of these words.
    pub needs: &'static str,
    /// Its own options are followed by another program's command.
    pub runs_another: bool,
    /// Unless this is empty, it parts the password from a user's name or a prefix before it.
    pub after: &'static str,
    /// Unless this is empty, it may part the password from what follows.
    pub until: &'static str,
    /// A command with `{}` for its password.
    #[cfg_attr(not(test), expect(dead_code, reason = "only tests read the samples"))]
    pub sample: &'static str,
}

const fn program(names: &'static str, place: Place, sample: &'static str) -> Program {
    Program {
        names,
        place,
        needs: "",
        runs_another: false,
        after: "",
        until: "",
        sample,
    }
}

impl Program {
    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split(' ')
    }

    const fn needs(self, needs: &'static str) -> Self {
        Self { needs, ..self }
    }

    const fn runs_another(self) -> Self {
        Self {
            runs_another: true,
            ..self
        }
    }

    const fn after(self, after: &'static str) -> Self {
        Self { after, ..self }
    }

    const fn until(self, until: &'static str) -> Self {
        Self { until, ..self }
    }
}

#[rustfmt::skip]
pub(super) const PROGRAMS: &[Program] = &[
    // Databases and queues
    program("mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump mysqlbinlog mysqlsh", Joined("-p"), "mysql -u root -p{} shop"),
    program("mariadb mariadb-dump mariadb-admin", Joined("-p"), "mariadb shop -u root -p{}"),
    program("mysqladmin mariadb-admin", Value("password"), "mysqladmin -u root password {}"),
    program("sqlcmd bcp osql isql tsql mssql-cli", Value("-P"), "sqlcmd -S db -U sa -P {} -i shop.sql"),
    program("sqlplus expdp impdp sqlldr", Operand(0), "sqlplus -s shop/{}@db").after("/").until("@"),
    program("mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat", Value("-p --password"), "mongosh -u admin -p {}").needs("-u --username"),
    program("redis-cli valkey-cli redis-benchmark", Value("-a --pass"), "redis-cli -h db -a {} ping"),
    program("redis-server valkey-server", Value("--requirepass --masterauth"), "redis-server --requirepass {}"),
    program("cqlsh cypher-shell beeline couchbase-cli rabbitmqadmin", Value("-p --password"), "cqlsh db -u shop -p {}"),
    program("clickhouse-client influx", Value("--password -password"), "clickhouse-client --password {}"),
    program("rabbitmqctl", Operand(2), "rabbitmqctl add_user shop {}").needs("add_user change_password authenticate_user"),
    program("mosquitto_pub mosquitto_sub", Value("-P --pw"), "mosquitto_pub -u shop -P {} -t fares"),
    // Directories, shares and remote machines
    program("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn", Value("-w"), "ldapsearch -D cn=admin -w {} -b dc=shop"),
    program("ldappasswd", Value("-w -s -a"), "ldappasswd -s {} uid=bob"),
    program("slappasswd", Value("-s"), "slappasswd -s {}"),
    program("sshpass", Value("-p"), "sshpass -p {} ssh db"),
    program("plink pscp psftp putty", Value("-pw"), "plink -pw {} bob@db"),
    program("smbclient rpcclient smbcacls", Value("-U --user"), "smbclient //nas/shop -U bob%{}").after("%"),
    program("xfreerdp wlfreerdp", Joined("/p:"), "xfreerdp /u:bob /p:{} /v:db"),
    program("rdesktop psexec", Value("-p"), "rdesktop -u bob -p {} db"),
    program("ipmitool", Value("-P"), "ipmitool -H bmc -U admin -P {} power status"),
    program("snmpget snmpwalk snmpset", Value("-A -X"), "snmpwalk -v3 -u bob -A {} db"),
    program("nmcli", Value("password wifi-sec.psk"), "nmcli device wifi connect shop password {}"),
    program("wpa_passphrase", Operand(1), "wpa_passphrase shop {}"),
    // Downloads
    program("curl", Value("-u --user -U --proxy-user"), "curl -s -u bob:{} shop.test").after(":"),
    program("wget", Value("--password --http-password --ftp-password --proxy-password"), "wget --user bob --password {} shop.test"),
    program("http https", Value("-a --auth"), "http -a bob:{} shop.test").after(":"),
    program("lftp", Value("-u"), "lftp -u bob,{} shop.test").after(","),
    program("svn", Value("--password"), "svn checkout --password {} shop"),
    // Registries and clouds
    program("docker podman buildah skopeo nerdctl helm oras oc az", Value("-p --password"), "docker login -u bob -p {}").needs("login"),
    program("docker podman buildah skopeo nerdctl helm oras", Input, "echo {} | docker login --password-stdin").needs("--password-stdin"),
    program("twine", Value("-p --password"), "twine upload -u bob -p {} shop.whl"),
    // Keys and certificates
    program("keytool jarsigner", Value("-storepass -keypass -srcstorepass -deststorepass -srckeypass -destkeypass -new"), "keytool -list -storepass {}"),
    program("openssl apksigner", Value("-pass -passin -passout -password --ks-pass --key-pass"), "openssl rsa -passin pass:{} -in shop").after("pass:"),
    program("openssl", Value("-k"), "openssl enc -d -k {} -in shop"),
    program("ssh-keygen", Value("-N -P"), "ssh-keygen -t ed25519 -N {} -f shop"),
    program("gpg gpg2", Value("--passphrase"), "gpg --batch --passphrase {} -c shop"),
    program("gpg gpg2", Input, "echo {} | gpg --passphrase-fd 0 -d shop").needs("--passphrase-fd"),
    program("security", Value("-p -P"), "security unlock-keychain -p {} shop").needs("unlock-keychain create-keychain import"),
    program("security", Value("-w"), "security add-generic-password -a bob -w {}").needs("add-generic-password add-internet-password"),
    program("signtool", Value("/p"), "signtool sign /f shop.pfx /p {} shop.exe"),
    program("cryptsetup kinit", Input, "echo {} | cryptsetup open /dev/sdb shop"),
    // Windows
    program("ConvertTo-SecureString", Operand(0), "ConvertTo-SecureString -String {} -AsPlainText -Force").needs("-AsPlainText -asplaintext"),
    program("ConvertTo-SecureString", Input, "echo {} | ConvertTo-SecureString -AsPlainText"),
    program("net", After("\\\\", 0), r"net use K: \\nas\shop /user:bob {} /persistent:no").needs("use"),
    program("net", After("user", 1), "net user bob {} /add").needs("/add /domain"),
    program("cmdkey", Joined("/pass:"), "cmdkey /add:nas /user:bob /pass:{}"),
    program("schtasks", Value("/RP /rp"), "schtasks /create /RU bob /RP {} /TN shop"),
    // Archives
    program("zip unzip", Value("-P --password"), "unzip -P {} shop.zip"),
    program("7z 7za 7zz rar unrar", Joined("-p"), "7z x -p{} shop.arc"),
    // Accounts
    program("sudo", Input, "echo {} | sudo -S make install").needs("-S --stdin").runs_another(),
    program("su passwd", Input, "echo {} | passwd --stdin bob"),
    program("chpasswd", Input, "echo bob:{} | chpasswd").after(":"),
    program("useradd usermod", Value("-p --password"), "useradd -m -p {} bob"),
    program("htpasswd mosquitto_passwd", LastOperand, "htpasswd -cb users bob {}").needs("-b"),
];
