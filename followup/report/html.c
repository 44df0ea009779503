#include "followup/report/html.h"

#include "wrappers/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2128;background:#fff;max-width:1200px;"
    "margin:0 auto;padding:8px 16px 32px;overflow-wrap:anywhere}\n"
    "h1{font-size:26px;margin:12px 0 4px}h2{font-size:20px;margin:0 0 8px}\n"
    "section{border-top:1px solid #d0d7de;margin-top:20px;padding-top:14px}\n"
    "p{margin:8px 0;max-width:62em}a,summary{color:#1456a0}summary{cursor:pointer;margin:8px 0}\n"
    "dl{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(46%,165px),1fr));gap:8px "
    "16px;"
    "margin:12px 0}dd{margin:0}dt,figcaption,th{font-size:13px;color:#57606a}\n"
    ".plots{display:grid;grid-template-columns:repeat(var(--columns),1fr);gap:8px 12px}\n"
    ".names{grid-template-columns:repeat(auto-fill,minmax(min(100%,340px),1fr))}\n"
    ".two{--columns:2}.three{--columns:3}.four{--columns:4}\n"
    "@media(max-width:960px){.four{--columns:2}}@media(max-width:720px){.two{--columns:1}.three{--"
    "columns:2}}\n"
    "@media(max-width:480px){.three,.four{--columns:1}}\n"
    "figure{margin:0}figcaption{font-weight:600;text-align:center}img{width:100%}\n"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;width:100%;margin-top:8px;"
    "overflow-wrap:normal;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:3px 8px;text-align:right;border-bottom:1px solid #eaeef2}\n"
    "td{white-space:nowrap}th{vertical-align:bottom}sup{line-height:0}\n"
    ".verdict{font-size:13px;font-weight:600;padding:1px 9px;border-radius:10px;white-space:nowrap;"
    "vertical-align:middle;background:#eaeef2}\n"
    ".significant{background:#1456a0;color:#fff}.marginal{background:#fdd6ac}\n"
    ".caution{border-left:4px solid #c85500;padding-left:10px}\n";

void oc_html_begin(FILE *page, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta name=\"generator\" content=\"Orbitcomb " OC_VERSION "\">\n<title>",
          page);
    oc_html_text(page, title);
    fprintf(page, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", style);
}

void oc_html_end(FILE *page) {
    fputs("</body>\n</html>\n", page);
}

void oc_html_text(FILE *page, const char *text) {
    while (*text) {
        if (strchr("&<>\"'", *text))
            fprintf(page, "&#%d;", *text++);
        else
            text = oc_print_utf8_character(page, text);
    }
}

/* As an image, each plot keeps its own element names. */
void oc_html_figure(FILE *page, oc_bytes svg, const char *caption) {
    fprintf(page, "<figure><figcaption>%s</figcaption><img alt=\"%s\" src='data:image/svg+xml,",
            caption, caption);
    for (const uint8_t *byte = svg.data; *byte; byte++) {
        if (*byte < ' ' || *byte > '~' || strchr("%#&'", *byte))
            fprintf(page, "%%%02X", *byte);
        else
            fputc(*byte, page);
    }
    fputs("'></figure>\n", page);
}

void oc_html_fact(FILE *page, const char *name, const char *format, ...) {
    fprintf(page, "<div><dt>%s</dt><dd>", name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(page, format, arguments);
    va_end(arguments);
    fputs("</dd></div>\n", page);
}

void oc_html_text_fact(FILE *page, const char *name, const char *text) {
    fprintf(page, "<div><dt>%s</dt><dd>", name);
    oc_html_text(page, text);
    fputs("</dd></div>\n", page);
}

oc_markup oc_html_measurement(double value, double error) {
    const int decimals = (int)fmin(12, fmax(0, 1 - floor(log10(error))));
    oc_markup markup;
    snprintf(markup.text, sizeof markup.text, "%.*f &plusmn;&nbsp;%.*f", decimals, value, decimals,
             error);
    return markup;
}

oc_markup oc_html_rounded(double value, int digits) {
    const double decimals = value == 0 ? 0 : fmin(12, digits - 1 - floor(log10(fabs(value))));
    oc_markup markup;
    snprintf(markup.text, sizeof markup.text, "%.*f", (int)fmax(0, decimals),
             round(value * pow(10, decimals)) / pow(10, decimals));
    return markup;
}

oc_markup oc_html_power_of_ten(double exponent) {
    const double whole = floor(exponent - log10(0.995)); /* so that 9.97 does not print as 10.0 */
    oc_markup markup;
    if (whole >= -3 && whole < 2)
        snprintf(markup.text, sizeof markup.text, "%.2g", pow(10, exponent));
    else
        snprintf(markup.text, sizeof markup.text, "%.1f&times;10<sup>%s%.0f</sup>",
                 pow(10, exponent - whole), whole < 0 ? "&minus;" : "", fabs(whole));
    return markup;
}
