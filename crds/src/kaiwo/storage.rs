//! A workload's volumes and downloads.

use crate::or;

api_structs! {
    pub struct Storage {
        /// Switches this whole section on.
        pub storage_enabled: bool,
        /// The class of both claims. Defaults to storage.defaultStorageClass of the KaiwoConfig, then to
        /// the cluster's default class.
        pub storage_class_name: String,
        /// The access mode of both claims: ReadWriteMany, ReadWriteOnce, ReadWriteOncePod or ReadOnlyMany.
        #[schemars(extend("default" = DEFAULT_ACCESS_MODE))]
        pub access_mode: String,
        /// A volume for code and data.
        pub data: DataVolume,
        /// A volume for the Hugging Face cache. HF_HOME points at it.
        pub hugging_face: CacheVolume,
    }

    pub struct DataVolume {
        /// The size of the claim, such as 100Gi. Without it there is no claim. It can grow but not shrink.
        pub storage_size: String,
        /// Where the volume appears in each container.
        #[schemars(extend("default" = DEFAULT_DATA_PATH))]
        pub mount_path: String,
        /// What to fetch into the volume before the workload starts.
        pub download: Downloads,
    }

    pub struct CacheVolume {
        /// The size of the claim, such as 100Gi. Without it there is no claim. It can grow but not shrink.
        pub storage_size: String,
        /// Where the volume appears in each container.
        #[schemars(extend("default" = DEFAULT_CACHE_PATH))]
        pub mount_path: String,
        /// Repositories to fetch into the cache before the workload starts. Put HF_TOKEN in env for gated ones.
        pub pre_cache_repos: Vec<CachedRepo>,
    }

    /// A Hugging Face repository.
    pub struct CachedRepo {
        /// Its name, such as Qwen/Qwen2-0.5B-Instruct.
        pub repo_id: String,
        /// The files to fetch; all of them when empty.
        pub files: Vec<String>,
    }

    pub struct Downloads {
        /// From S3 or a service that speaks its API.
        pub s3: Vec<S3Source>,
        /// From Google Cloud Storage.
        pub gcs: Vec<GcsSource>,
        /// From Azure Blob Storage.
        pub azure_blob: Vec<AzureSource>,
        /// From Git repositories.
        pub git: Vec<GitSource>,
    }

    /// One S3 endpoint. Give both credentials, or neither for public buckets.
    pub struct S3Source {
        /// The service's address, such as https://s3.example.com.
        pub endpoint_url: String,
        /// Where the access key's ID is kept.
        pub access_key_id: Option<Credential>,
        /// Where the secret key is kept.
        pub secret_key: Option<Credential>,
        /// The buckets to read.
        pub buckets: Vec<Bucket>,
    }

    /// One Google Cloud account.
    #[schemars(extend("required" = ["applicationCredentials"]))]
    pub struct GcsSource {
        /// Where the service account's JSON key is kept.
        pub application_credentials: Option<Credential>,
        /// The buckets to read.
        pub buckets: Vec<Bucket>,
    }

    /// One Azure storage account.
    #[schemars(extend("required" = ["connectionString"]))]
    pub struct AzureSource {
        /// Where the account's connection string is kept.
        pub connection_string: Option<Credential>,
        /// The containers to read.
        pub containers: Vec<Bucket>,
    }

    /// One Git repository.
    #[schemars(extend("required" = ["targetPath"]))]
    pub struct GitSource {
        /// The address to clone.
        pub repository: String,
        /// The branch to check out.
        pub branch: String,
        /// The commit to check out.
        pub commit: String,
        /// Copy only this part of the repository.
        pub path: String,
        /// Where to put it, inside the data volume.
        pub target_path: Option<String>,
        /// Where the user name is kept.
        pub username: Option<Credential>,
        /// Where the access token is kept.
        pub token: Option<Credential>,
    }

    /// A bucket or container, and what to take from it.
    pub struct Bucket {
        /// Its name.
        pub name: String,
        /// Single objects to copy.
        pub files: Vec<File>,
        /// Prefixes to copy with all below them.
        pub folders: Vec<Folder>,
    }

    /// One object to copy.
    #[schemars(extend("required" = ["path", "targetPath"]))]
    pub struct File {
        /// Its path in the bucket.
        pub path: Option<String>,
        /// Where to put it, inside the data volume.
        pub target_path: Option<String>,
    }

    /// One prefix to copy.
    #[schemars(extend("required" = ["path", "targetPath"]))]
    pub struct Folder {
        /// Its path in the bucket.
        pub path: Option<String>,
        /// Where to put it, inside the data volume.
        pub target_path: Option<String>,
        /// Copy only the files that match this pattern, such as **/*.json.
        pub glob: String,
    }

    pub struct Credential {
        /// The Secret, in the workload's namespace.
        pub secret_name: String,
        /// The key in that Secret.
        pub secret_key: String,
        /// The file that the downloader reads it from. Leave it out: it follows from the other two.
        pub file: String,
    }
}

pub const DEFAULT_DATA_PATH: &str = "/workload";
pub const DEFAULT_CACHE_PATH: &str = "/hf_cache";
const DEFAULT_ACCESS_MODE: &str = "ReadWriteMany";

/// One of a workload's two claims.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim<'a> {
    /// The volume's name in pods, and the suffix of the claim's name.
    pub volume: &'static str,
    /// The section of `spec.storage` that asks for it.
    pub field: &'static str,
    pub size: &'a str,
    pub mount_path: &'a str,
    pub has_downloads: bool,
}

impl Storage {
    pub fn access_mode(&self) -> &str {
        or(&self.access_mode, DEFAULT_ACCESS_MODE)
    }

    /// The data section and the cache section, whether or not they ask for a claim.
    pub fn sections(&self) -> [Claim<'_>; 2] {
        let data = Claim {
            volume: "data",
            field: "data",
            size: &self.data.storage_size,
            mount_path: or(&self.data.mount_path, DEFAULT_DATA_PATH),
            has_downloads: self.data.download != Downloads::default(),
        };
        let cache = Claim {
            volume: "hf",
            field: "huggingFace",
            size: &self.hugging_face.storage_size,
            mount_path: or(&self.hugging_face.mount_path, DEFAULT_CACHE_PATH),
            has_downloads: !self.hugging_face.pre_cache_repos.is_empty(),
        };
        [data, cache]
    }

    /// The data claim and the cache claim, each if it exists.
    pub fn data_and_cache(&self) -> [Option<Claim<'_>>; 2] {
        self.sections().map(|claim| (self.storage_enabled && !claim.size.is_empty()).then_some(claim))
    }

    /// The claims that exist.
    pub fn claims(&self) -> impl Iterator<Item = Claim<'_>> {
        self.data_and_cache().into_iter().flatten()
    }

    pub fn has_downloads(&self) -> bool {
        self.claims().any(|claim| claim.has_downloads)
    }
}

impl Downloads {
    pub fn credentials_mut(&mut self) -> impl Iterator<Item = &mut Credential> {
        let s3 = self.s3.iter_mut().flat_map(|source| [&mut source.access_key_id, &mut source.secret_key]);
        let gcs = self.gcs.iter_mut().map(|source| &mut source.application_credentials);
        let azure = self.azure_blob.iter_mut().map(|source| &mut source.connection_string);
        let git = self.git.iter_mut().flat_map(|source| [&mut source.username, &mut source.token]);
        s3.chain(gcs).chain(azure).chain(git).flatten()
    }
}
