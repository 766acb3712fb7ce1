"""Both servers behind TLS and passwords."""

import datetime
import ipaddress
from types import SimpleNamespace
from urllib.parse import quote

import pymongo
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

import peirce
from peirce_runtime.bus.jetstream.address import Address
from peirce_runtime.hosting.deployed import deployed
from peirce_runtime.hosting.host import hosted
from peirce_runtime.servers.local import Mongo, Nats, running
from peirce_runtime.servers.processes import free_port
from tests.fakes import toy
from tests.fakes.servers import Urls, deployed_here

PASSWORD = "p@ss:word/1"


def certify(path):
    """One self-signed certificate serves as the authority, the server's and the client's."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=peirce-test"), datetime.timedelta(1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(address, critical=False)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(certificate.public_bytes(pem) + secret)
    return str(path)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    pem = certify(folder / "all.pem")
    nats_tls = ["--tlsverify", "--tlscert", pem, "--tlskey", pem, "--tlscacert", pem]
    mongo_tls = ["--tlsMode", "requireTLS", "--tlsCertificateKeyFile", pem, "--tlsCAFile", pem]
    nats = Nats(folder, options=["--user", "peirce", "--pass", PASSWORD, *nats_tls])
    mongo = Mongo(folder, options=["--auth", *mongo_tls])
    with running(nats, mongo):
        login = f"peirce:{quote(PASSWORD, safe='')}@"
        place = f"127.0.0.1:{mongo.port}/{{}}?tls=true&tlsCAFile={pem}&tlsCertificateKeyFile={pem}"
        with pymongo.MongoClient(f"mongodb://{place.format('admin')}") as client:
            client.admin.command("createUser", "peirce", pwd=PASSWORD, roles=["root"])
        with pymongo.MongoClient(f"mongodb://{login}{place.format('admin')}") as client:
            for user, role in (("peirce", "readWrite"), ("reader", "read")):
                client.peirce.command("createUser", user, pwd=PASSWORD, roles=[role])
        urls = Urls(
            f"tls://{login}127.0.0.1:{nats.port}", f"mongodb://{login}{place.format('peirce')}"
        )
        yield SimpleNamespace(urls=urls, pem=pem)


@pytest.fixture
def trusted(guarded, monkeypatch):
    for name in ("CA", "CERT", "KEY"):
        monkeypatch.setenv(f"PEIRCE_NATS_{name}", guarded.pem)
    return guarded.urls


@pytest.mark.servers
async def test_a_run_completes_over_mutual_tls_and_a_read_only_user_can_follow_it(trusted):
    async with deployed_here(trusted, toy.services()) as system:
        run = await toy.start(system, [3])
        result = await peirce.Client(system).wait(run, 60)
    assert result.status == "completed"
    async with deployed(trusted.nats, trusted.mongo.replace("//peirce:", "//reader:")) as system:
        seen = [one.seq async for one in peirce.Client(system).subscribe(run, follow=False)]
    assert seen == list(range(1, result.seq + 1))


@pytest.mark.servers
@pytest.mark.parametrize("server", ["NATS", "MongoDB"])
async def test_a_wrong_password_stops_a_command_and_a_service_and_is_not_shown(trusted, server):
    urls = [trusted.nats, trusted.mongo]
    urls[server == "MongoDB"] = urls[server == "MongoDB"].replace("word", "wrong")
    for opening in (deployed(*urls), hosted(toy.services()[0], *urls)):
        with pytest.raises(peirce.UsageError, match=f"{server} refused the credentials") as refusal:
            await opening.__aenter__()
        assert "wrong" not in str(refusal.value)


@pytest.mark.servers
async def test_a_certificate_that_is_not_trusted_is_refused(guarded):
    with pytest.raises(peirce.UsageError, match="PEIRCE_NATS_CA"):
        await deployed(guarded.urls.nats, guarded.urls.mongo).__aenter__()


async def test_asking_for_tls_never_falls_back_to_plain_text(urls):
    with pytest.raises(peirce.UsageError, match="No TLS connection"):
        await deployed(urls.nats.replace("nats://", "tls://"), urls.mongo).__aenter__()


async def test_an_absent_nats_server_is_named_without_its_password(urls):
    with pytest.raises(peirce.UnavailableError, match="PEIRCE_NATS_URL") as refusal:
        await deployed(f"nats://me:hunter2@127.0.0.1:{free_port()}", urls.mongo).__aenter__()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "url", ["localhost:4222", "nats://", "nats://h:port", "nats://h/a.b", "http://h"]
)
def test_a_malformed_nats_url_is_refused(url):
    with pytest.raises(peirce.UsageError, match="PEIRCE_NATS_URL"):
        Address.parse(url)
