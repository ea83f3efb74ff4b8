#include "formats/certificate.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <string.h>
#include <time.h>

/* OpenSSL's default would prompt on the terminal. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
static int note_passphrase(char *buffer, int size, int is_writing, void *was_asked)
{
    (void)buffer, (void)size, (void)is_writing;
    *(bool *)was_asked = true;
    return -1;
}

static enum fog_status read_chain(struct certificate *certificate, FILE *file,
                                  struct fog_error *error)
{
    if ((certificate->chain = sk_X509_new_null()) == NULL) {
        return error_no_memory(error);
    }
    for (X509 *next; (next = PEM_read_X509(file, NULL, note_passphrase, &(bool){0})) != NULL;) {
        if (sk_X509_push(certificate->chain, next) == 0) {
            X509_free(next);
            return error_no_memory(error);
        }
    }
    if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
        return error_fail(error, FOG_INVALID,
                          "certificate %d is damaged or cut short; copy it again",
                          sk_X509_num(certificate->chain) + 1);
    }
    if ((certificate->leaf = sk_X509_shift(certificate->chain)) == NULL) {
        return error_fail(error, FOG_INVALID,
                          "it holds no PEM certificate; give a file with \"BEGIN CERTIFICATE\", "
                          "such as fullchain.pem");
    }
    return FOG_OK;
}

static enum fog_status read_key(struct certificate *certificate, FILE *file,
                                struct fog_error *error)
{
    bool is_locked = false;
    certificate->key = PEM_read_PrivateKey(file, NULL, note_passphrase, &is_locked);
    if (certificate->key == NULL) {
        return error_fail(error, FOG_INVALID, "%s",
                          is_locked ? "the key has a passphrase; remove it with \"openssl pkey\""
                                    : "it holds no whole PEM private key; give a file with "
                                      "\"PRIVATE KEY\", such as privkey.pem");
    }
    if (X509_check_private_key(certificate->leaf, certificate->key) != 1) {
        return error_fail(error, FOG_INVALID,
                          "the key does not match the first certificate in tls_certificate; give "
                          "the pair that was issued together, with the chain after it");
    }
    return FOG_OK;
}

static enum fog_status
read_part(struct certificate *certificate, const char *setting, const char *path,
          enum fog_status (*parse)(struct certificate *, FILE *, struct fog_error *),
          struct fog_error *error)
{
    FILE *file = fopen(path, "re");
    const enum fog_status status =
        file == NULL ? error_fail(error, FOG_IO, "cannot read it: %s", strerror(errno))
                     : parse(certificate, file, error);
    if (file != NULL) {
        fclose(file);
    }
    if (status != FOG_OK) {
        error_prefix(error, "%s %s: ", setting, path);
    }
    return status;
}

/* Finds now what would otherwise fail every handshake, such as a key that is too short. */
static enum fog_status try_out(const struct certificate *certificate, const char *path,
                               struct fog_error *error)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());
    const bool is_usable =
        context != NULL && SSL_CTX_use_cert_and_key(context, certificate->leaf, certificate->key,
                                                    certificate->chain, true) == 1;
    SSL_CTX_free(context);
    if (!is_usable) {
        const char *cause = ERR_reason_error_string(ERR_peek_last_error());
        return error_fail(error, FOG_INVALID,
                          "tls_certificate %s: OpenSSL refuses it (%s); get one for a P-256 key",
                          path, cause ? cause : "no cause given");
    }
    return FOG_OK;
}

static int64_t to_seconds(const ASN1_TIME *time)
{
    struct tm parts;
    return ASN1_TIME_to_tm(time, &parts) == 1 ? timegm(&parts) : 0;
}

enum fog_status certificate_read(struct certificate *certificate, const char *path,
                                 const char *key_path, struct fog_error *error)
{
    *certificate = (struct certificate){0};
    enum fog_status status = read_part(certificate, "tls_certificate", path, read_chain, error);
    if (status == FOG_OK) {
        status = read_part(certificate, "tls_key", key_path, read_key, error);
    }
    if (status == FOG_OK) {
        status = try_out(certificate, path, error);
    }
    ERR_clear_error();
    if (status != FOG_OK) {
        certificate_free(certificate);
        return status;
    }
    certificate->begins_s = to_seconds(X509_get0_notBefore(certificate->leaf));
    certificate->expires_s = to_seconds(X509_get0_notAfter(certificate->leaf));
    return FOG_OK;
}

enum fog_status certificate_check_time(const struct certificate *certificate, int64_t now_s,
                                       struct fog_error *error)
{
    const bool is_early = now_s < certificate->begins_s;
    if (!is_early && now_s <= certificate->expires_s) {
        return FOG_OK;
    }
    const time_t edge = is_early ? certificate->begins_s : certificate->expires_s;
    char date[32];
    strftime(date, sizeof date, "%F %T UTC", gmtime_r(&edge, &(struct tm){0}));
    return error_fail(error, FOG_INVALID, "the certificate %s %s; %s",
                      is_early ? "is not valid until" : "expired on", date,
                      is_early ? "check this machine's clock" : "renew it and reload");
}

void certificate_free(struct certificate *certificate)
{
    X509_free(certificate->leaf);
    sk_X509_pop_free(certificate->chain, X509_free);
    EVP_PKEY_free(certificate->key);
    *certificate = (struct certificate){0};
}
