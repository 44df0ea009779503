"""Writes a client's data folder that holds one task, and gives the client nobody to contact."""

import platform
import re
import shutil
import time
from dataclasses import dataclass, field

from jobs import BANK, ZAPLIST
from programs import APP, SOURCE

TASK = "task_0"
USER_ID, USER_NAME, HOST_ID = 42, "Jocelyn %s &amp; co", 1919
MACHINE = platform.machine()
PLATFORM = f"{MACHINE}-{'pc' if MACHINE == 'x86_64' else 'unknown'}-linux-gnu"
SHIPPED = SOURCE / "boinc/anonymous"


def shipped(name):
    return (SHIPPED / name).read_text()


@dataclass
class Setup:
    app_info: str = field(default_factory=lambda: shipped("cpu/app_info.xml"))
    app_config: str = ""
    leaves_in_memory: bool = False
    checkpoint_seconds: int = 1
    copies_files: bool = False  # into the slot, in place of links
    detects_gpus: bool = False
    pretend_gpu: str = ""  # its type
    environment: dict = field(default_factory=dict)


def tags(**values):
    """One element a line, as BOINC's parser needs them."""
    return "".join(f"<{name}>{value}</{name}>\n" for name, value in values.items())


def block(name, /, *parts, **values):
    return f"<{name}>\n{tags(**values)}{''.join(parts)}</{name}>\n"


def project_folder(folder, url):
    return folder / "projects" / re.sub(r"[^\w.]", "_", url.removeprefix("http://").rstrip("/"))


def output_name(member):
    return f"{TASK}_{member}"


def client_config(setup):
    options = tags(
        dont_contact_ref_site=1,
        no_info_fetch=1,
        suppress_net_info=1,
        skip_cpu_benchmarks=1,
        allow_multiple_clients=1,
        dont_use_vbox=1,
        no_priority_change=1,  # at idle priority a busy machine would starve the task
        no_gpus=int(not (setup.detects_gpus or setup.pretend_gpu)),
    )
    if setup.pretend_gpu:
        options += block("coproc", type=setup.pretend_gpu, count=1, device_nums=37, peak_flops=1e12)
    flags = tags(task=1, task_debug=1, app_msg_receive=1, coproc_debug=int(setup.detects_gpus))
    return block("cc_config", block("log_flags", flags), block("options", options))


def preferences(setup):
    return block(
        "global_preferences",
        disk_interval=setup.checkpoint_seconds,
        leave_apps_in_memory=int(setup.leaves_in_memory),
        suspend_cpu_usage=0,
        run_if_user_active=1,
        run_gpu_if_user_active=1,
        run_on_batteries=1,
        disk_min_free_gb=0,
        disk_max_used_pct=100,
    )


def file_refs(setup, logical_names):
    copy = "<copy_file/>\n" if setup.copies_files else ""
    return [
        block("file_ref", copy, file_name=name, open_name=logical_name)
        for name, logical_name in logical_names.items()
    ]


def task_state(setup, job, url):
    # The workunits hold 4-bit samples, so the suffix of their logical names is a lie.
    workunits = {name: f"in{member}.binary" for member, name in enumerate(job.workunits)}
    outputs = {output_name(member): f"out{member}" for member in range(len(workunits))}
    inputs = workunits | {BANK: "bank", ZAPLIST: "zap"}
    pairs = [f"-i {i} -o {o}" for i, o in zip(workunits.values(), outputs.values(), strict=True)]
    files = [
        block("file", name=name, nbytes=(job.folder / name).stat().st_size, status=1)
        for name in inputs
    ] + [block("file", name=name, max_nbytes=1e6, status=0, upload_url=url) for name in outputs]
    workunit = block(
        "workunit",
        *file_refs(setup, inputs),
        name="task",
        app_name="orbitcomb",
        version_num=1,
        rsc_fpops_est=1e11,
        rsc_fpops_bound=1e19,
        rsc_memory_bound=2e8,
        rsc_disk_bound=1e9,
        command_line=f"\n{' '.join(pairs)} -t bank -l zap -c checkpoint {job.options}\n",
    )
    result = block(
        "result",
        *re.findall(r"<plan_class>.*\n", setup.app_info),
        *file_refs(setup, outputs),
        name=TASK,
        wu_name="task",
        platform=PLATFORM,
        version_num=1,
        state=2,
        report_deadline=time.time() + 1e6,
    )
    return "".join([*files, workunit, result])


def client_state(setup, job, url):
    project = block("project", master_url=url, userid=USER_ID, user_name=USER_NAME, hostid=HOST_ID)
    never_use_network = tags(user_network_request=3)
    return block("client_state", project, task_state(setup, job, url), never_use_network)


def write_data_folder(folder, setup, job, url):
    project = project_folder(folder, url)
    project.mkdir(parents=True)
    shutil.copy(APP, project / "orbitcomb")
    for name in [*job.workunits, BANK, ZAPLIST]:
        shutil.copy(job.folder / name, project)
    (project / "app_info.xml").write_text(setup.app_info)
    if setup.app_config:
        (project / "app_config.xml").write_text(setup.app_config)
    own_urls = tags(client_download_url=url, client_version_check_url=url, network_test_url=url)
    files = {
        "cc_config.xml": client_config(setup),
        "nvc_config.xml": block("nvc_config", own_urls),
        "global_prefs_override.xml": preferences(setup),
        "gui_rpc_auth.cfg": "test\n",
        f"account_{project.name}.xml": block("account", master_url=url, authenticator="test"),
        "client_state.xml": client_state(setup, job, url),
    }
    for name, text in files.items():
        (folder / name).write_text(text)
