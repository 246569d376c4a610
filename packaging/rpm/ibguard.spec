# For Enterprise Linux 9, with the CRB and EPEL repositories.

# Empty until slurm-devel is installed, which is enough to make the source package.
%global slurm_release %(rpm -q --qf '%%{VERSION}' slurm-devel 2>/dev/null | grep -oE '^[0-9]+\\.[0-9]+')
%{?with_slurm_release:%global slurm_release %{with_slurm_release}}
%global units ibguardd.service ibguardctld.service ibguard-patrol.timer

Name:           ibguard
Version:        @VERSION@
# A plugin for a newer Slurm must count as an upgrade.
Release:        1.slurm%{slurm_release}%{?dist}
Summary:        InfiniBand and RoCE guard for Slurm jobs
License:        Apache-2.0
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  clang cmake gcc-c++ libstdc++-static make scdoc systemd-rpm-macros
BuildRequires:  asio-devel slurm-devel
BuildRequires:  cmake(CLI11) cmake(fmt) cmake(nlohmann_json) cmake(spdlog) cmake(tl-expected)
BuildRequires:  pkgconfig(libbpf) pkgconfig(libelf) pkgconfig(libibverbs) pkgconfig(munge)
BuildRequires:  pkgconfig(pmix) pkgconfig(sqlite3) pkgconfig(tomlplusplus)
Requires:       munge slurm
Requires(preun): procps-ng

%description
Before a job starts, ibguard checks each node's RDMA adapters, tests verbs
between node pairs and drains bad nodes. Afterwards it records the fabric that
the job used.

This package has the command, both daemons, the prolog and the epilog. It
changes none of Slurm's files and starts nothing.

%package plugin
Summary:        ibguard's SPANK plugin for Slurm %{slurm_release}
Requires:       %{name}%{?_isa} = %{version}-%{release}
Requires:       (slurm >= %{slurm_release}.0 with slurm < %{slurm_release}.999)

%description plugin
The SPANK plugin adds the --require-ib job option, checks each step's MPI
transport and measures its traffic. It loads only in Slurm %{slurm_release}.

%prep
%autosetup

%build
%cmake -DCMAKE_SKIP_INSTALL_RPATH=ON -DIBGUARD_UNIT_DIR=%{_unitdir}
%cmake_build

%install
%cmake_install
install -D -m 644 packaging/ibguard.toml %{buildroot}%{_sysconfdir}/ibguard/ibguard.toml

%post
%systemd_post %{units}

%preun
if [ "$1" = 0 ]; then
    %{_prefix}/libexec/ibguard/ibguard-may-remove || exit 1
fi
%systemd_preun %{units}

%postun
%systemd_postun_with_restart %{units}

%files
%license LICENSE
%doc %{_datadir}/doc/ibguard/
%dir %{_sysconfdir}/ibguard
%config(noreplace) %{_sysconfdir}/ibguard/ibguard.toml
%{_bindir}/ibguard
%{_sbindir}/ibguardd
%{_sbindir}/ibguardctld
%{_prefix}/libexec/ibguard/
%{_unitdir}/ibguard*
%{_datadir}/ibguard/
%{_datadir}/bash-completion/completions/ibguard
%{_mandir}/man*/ibguard*

%files plugin
%{_prefix}/lib/ibguard/
